package io.bhealth.report.ticket;

import io.bhealth.model.FileProblems;
import io.bhealth.model.HostGlob;
import io.bhealth.model.HostNames;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.report.SwitchName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The site's inventory. A mistake in it costs the locations that it touches, and nothing else. */
final class Racks {
  private static final int LONGEST_VALUE = 120;

  private final List<InventoryFile.Row> rows;
  private final @Nullable String problem;

  private Racks(List<InventoryFile.Row> rows, @Nullable String problem) {
    this.rows = rows;
    this.problem = problem;
  }

  static Racks unknown(String why) {
    return new Racks(List.of(), why);
  }

  static Racks read(Path file) {
    try {
      return new Racks(InventoryFile.read(file), null);
    } catch (IOException e) {
      return unknown("inventory_file " + FileProblems.describe(e));
    }
  }

  Location ofHost(String host) {
    return locate(host, rowsOfHost(host));
  }

  Location ofSwitch(SwitchPort port) {
    List<InventoryFile.Row> own =
        rowsWhere(name -> SwitchName.matches(name, port.name(), port.guid()));
    // A director's modules stand where it does, and a switch may be listed with its domain.
    return locate(
        port.name(),
        own.isEmpty() ? rowsOfHost(SwitchName.brief(port.name()).replaceFirst("/.*", "")) : own);
  }

  private List<InventoryFile.Row> rowsOfHost(String host) {
    HostNames names =
        new HostNames(
            rows.stream().map(row -> row.name().toLowerCase(Locale.ROOT)).distinct().toList());
    return names
        .find(host)
        .map(found -> rowsWhere(found::equalsIgnoreCase))
        .orElseGet(() -> rowsWhere(name -> isRangeWith(name, host)));
  }

  /** One row may stand for a chassis or a rack: {@code n[05-08]}. */
  private static boolean isRangeWith(String name, String host) {
    try {
      return name.contains("[") && HostGlob.of(name).matches(host);
    } catch (IllegalArgumentException noRange) {
      return false;
    }
  }

  private List<InventoryFile.Row> rowsWhere(Predicate<String> name) {
    return rows.stream().filter(row -> name.test(row.name())).toList();
  }

  private Location locate(String name, List<InventoryFile.Row> own) {
    if (problem != null) {
      return Location.unknown(problem);
    }
    if (own.isEmpty()) {
      return Location.unknown("add a row for " + name + " to inventory_file");
    }
    String where =
        "inventory_file, row"
            + (own.size() > 1 ? "s " : " ")
            + own.stream()
                .limit(5)
                .map(row -> Long.toString(row.number()))
                .collect(Collectors.joining(", "))
            + ": ";
    if (own.stream().anyMatch(InventoryFile.Row::overlong)) {
      return Location.unknown(
          where + "more cells than the header has; quote a value that holds the separator");
    }
    if (values(own, InventoryColumn.RACK).size() > 1
        || values(own, InventoryColumn.POSITION).size() > 1) {
      return Location.unknown(where + "different places for " + name);
    }
    Map<String, String> details = new LinkedHashMap<>();
    for (InventoryColumn column : InventoryColumn.values()) {
      String value = String.join("; ", values(own, column));
      if (!value.isEmpty()) {
        details.put(column.name().toLowerCase(Locale.ROOT), cut(value));
      }
    }
    boolean garbled = details.values().stream().anyMatch(value -> value.contains("\uFFFD"));
    String rack = details.remove("rack");
    String position = details.remove("position");
    String remark = null;
    if (garbled) {
      remark = where + "some letters are not UTF-8; save the file as CSV UTF-8";
    } else if (rack == null || position == null) {
      remark = where + "no " + (rack == null ? "rack" : "position") + " is given";
    }
    return new Location(rack, position, details, remark);
  }

  private static List<String> values(List<InventoryFile.Row> rows, InventoryColumn column) {
    return rows.stream()
        .flatMap(row -> Stream.ofNullable(row.cells().get(column)))
        .distinct()
        .toList();
  }

  private static String cut(String value) {
    return value.codePointCount(0, value.length()) <= LONGEST_VALUE
        ? value
        : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "...";
  }
}
