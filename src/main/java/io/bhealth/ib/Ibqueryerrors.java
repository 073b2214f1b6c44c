package io.bhealth.ib;

import io.bhealth.exec.Outcome;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code ibqueryerrors}: errors and wait in one run, traffic in another. It prints only the errors
 * above zero, and exits 0 when it has seen nothing. So a port that it leaves out counts as zero
 * only if the run checked every node, and each failed query is accounted for elsewhere.
 */
final class Ibqueryerrors {
  static final String TOOL = "ibqueryerrors";

  /** What a run is for. Each names an empty threshold file, since a site's own hides errors. */
  enum Mode {
    ERRORS(""),
    TRAFFIC("--counters"),
    /** Reads errors and wait, then clears them. */
    CLEAR("--clear-errors");

    private final String option;

    Mode(String option) {
      this.option = option;
    }

    List<String> arguments() {
      return Stream.of("--threshold-file", "/dev/null", option)
          .filter(word -> !word.isEmpty())
          .toList();
    }
  }

  /**
   * What a run read.
   *
   * @param wide the ports whose error counters have 64 bits
   */
  record Counts(
      Map<FabricEnd, Map<String, Long>> values, Set<FabricEnd> wide, List<String> problems) {}

  private static final Map<String, Long> ZEROS =
      CounterNames.ERRORS.values().stream()
          .collect(Collectors.toUnmodifiableMap(name -> name, name -> 0L));

  private static final Pattern ROW =
      Pattern.compile(" +GUID 0x(\\p{XDigit}{1,16}) port (\\d{1,3}):");
  private static final Pattern NODES_CHECKED = Pattern.compile("## Summary: (\\d{1,9}) nodes");
  private static final Pattern FAILURES = Pattern.compile("## +(\\d{1,9}) PMA query failures");

  private Ibqueryerrors() {}

  static Counts parse(
      Outcome.Exited output, Mode mode, Topology topology, Collection<FabricPort> ports) {
    Map<FabricEnd, Map<String, Long>> listed = new HashMap<>();
    Set<FabricEnd> wide = new HashSet<>();
    int checked = -1;
    int failures = 0;
    Matcher match = ROW.matcher("");
    for (Iterator<String> lines = output.stdout().lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (match.usePattern(ROW).reset(line).lookingAt()) {
        String guid = Guids.of(match.group(1));
        int number = Integer.parseInt(match.group(2));
        boolean traffic = mode == Mode.TRAFFIC;
        FabricEnd end = traffic ? new FabricEnd(guid, number) : topology.end(guid, number);
        if (end != null) {
          listed.put(
              end,
              traffic
                  ? values(line, CounterNames.TRAFFIC, Map.of())
                  : values(line, CounterNames.ERRORS, ZEROS));
          if (!traffic && line.contains(")]")) {
            wide.add(end);
          }
        }
      } else if (match.usePattern(NODES_CHECKED).lookingAt()) {
        checked = Integer.parseInt(match.group(1));
      } else if (match.usePattern(FAILURES).lookingAt()) {
        failures = Integer.parseInt(match.group(1));
      }
    }
    if (checked < 0 || output.status() > 1) {
      throw Diags.failure(TOOL, output);
    }
    FailedQueries failed = FailedQueries.parse(output.stderr());
    boolean everyNode = checked == topology.nodes().size();
    boolean absentIsZero = mode != Mode.TRAFFIC && everyNode && failed.count() >= failures;
    Map<FabricEnd, Map<String, Long>> values = new HashMap<>();
    List<FabricPort> unread = new ArrayList<>();
    for (FabricPort port : ports) {
      Map<String, Long> read = listed.getOrDefault(port.end(), absentIsZero ? ZEROS : Map.of());
      if (read.isEmpty() || port.lid() == 0 || failed.covers(port)) {
        unread.add(port);
      } else {
        values.put(port.end(), read);
      }
    }
    String cause =
        everyNode
            ? ""
            : "; " + TOOL + " checked " + checked + " nodes of " + topology.nodes().size();
    String what = mode == Mode.TRAFFIC ? "traffic" : "error";
    return new Counts(
        values,
        wide,
        unread.isEmpty()
            ? List.of()
            : List.of("no " + what + " counters from " + PortList.of(unread) + cause));
  }

  /** Reads each {@code [Name == 12]} or {@code [Name == 12 (12.000)]}. */
  private static Map<String, Long> values(
      String row, Map<String, String> names, Map<String, Long> otherwise) {
    Map<String, Long> values = new HashMap<>(otherwise);
    for (int at = row.indexOf(" == "); at > 0; at = row.indexOf(" == ", at + 1)) {
      String name = names.get(row.substring(row.lastIndexOf('[', at) + 1, at));
      if (name != null) {
        int start = at + " == ".length();
        int end = start;
        while (end < row.length() && Character.isDigit(row.charAt(end))) {
          end++;
        }
        try {
          values.put(name, Long.parseUnsignedLong(row, start, end, 10));
        } catch (NumberFormatException unreadable) {
          return Map.of();
        }
      }
    }
    return values;
  }
}
