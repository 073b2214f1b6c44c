package io.bhealth.ib.dump;

import io.bhealth.ib.FabricException;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricReading;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads {@code ibdiagnet2.db_csv} in one pass. Memory grows with the fabric's ports, and not with
 * the file. Only named columns are looked at, and the M_Key is not among them.
 */
public final class DumpReader {
  static final int MOST_PORTS = 250_000;

  private static final int MOST_SECTIONS = 10_000;
  private static final Pattern MARKER =
      Pattern.compile("\"?(START|END)_([^,;\"\\s]{1,200})\"?", Pattern.CASE_INSENSITIVE);

  private final DumpLines lines;
  private final DumpHeader header = new DumpHeader();
  private final FabricSections fabric;
  private final CongestionSections congestion = new CongestionSections();
  private final PhysicalSections physical = new PhysicalSections();
  private final ReportSections reports = new ReportSections();
  private final Map<String, Long> sections = new LinkedHashMap<>();
  private final List<String> skipped = new ArrayList<>();

  private DumpReader(InputStream in, Map<String, String> names) {
    this.lines = new DumpLines(in);
    this.fabric = new FabricSections(names);
  }

  /**
   * Throws {@link FabricException}, naming the section, unless the whole file is sound.
   *
   * @param names replace the descriptions of nodes, by GUID
   */
  public static Dump read(Path file, Map<String, String> names) throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
      DumpReader reader = new DumpReader(in, names);
      reader.readSections();
      return reader.dump(HexFormat.of().formatHex(in.getMessageDigest().digest()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private void readSections() throws IOException {
    String last = null;
    for (String line = lines.next(); line != null; line = lines.next()) {
      String marker = marker(line);
      if (marker.startsWith("START_")) {
        last = marker.substring("START_".length());
        readSection(last);
      } else if (line.startsWith("#")) {
        header.read(line);
      } else if (!marker.isEmpty()) {
        throw damaged("section " + marker.substring("END_".length()) + " ends without a start");
      } else if (last != null) {
        throw damaged("text outside any section, after section " + last);
      }
    }
    if (last == null) {
      throw new FabricException(
          "no line such as START_NODES: this is not an ibdiagnet2.db_csv in plain, comma-separated UTF-8");
    }
  }

  private void readSection(String name) throws IOException {
    boolean lenient = physical.taker(name).isPresent();
    if (sections.containsKey(name) && !lenient) {
      throw new FabricException(
          "line "
              + lines.number()
              + ": section "
              + name
              + " comes twice; import one dump at a time");
    }
    if (sections.size() + skipped.size() == MOST_SECTIONS) {
      throw new FabricException("more than " + MOST_SECTIONS + " sections, which is the limit");
    }
    Consumer<DumpRow> taker =
        fabric
            .taker(name)
            .or(() -> congestion.taker(name))
            .or(() -> physical.taker(name))
            .or(() -> reports.taker(name))
            .orElse(null);
    DumpRow row = null;
    long count = 0;
    for (String line = lines.next(); line != null; line = lines.next()) {
      String marker = marker(line);
      if (marker.equals("END_" + name)) {
        if (taker == null) {
          skipped.add(name);
        } else {
          sections.merge(name, count, Long::sum);
        }
        return;
      } else if (!marker.isEmpty()) {
        break;
      } else if (taker != null && !line.startsWith("#")) {
        if (row == null) {
          row = new DumpRow(name, line);
        } else {
          try {
            row.advance(line, lines.number());
            taker.accept(row);
            count++;
          } catch (FabricException e) {
            if (!lenient) {
              throw e;
            }
            physical.skipRowOf(name);
          }
        }
      }
    }
    throw damaged("section " + name + " has no END_" + name);
  }

  /** The line in upper case if it starts or ends a section, and otherwise empty. */
  private static String marker(String line) {
    if ("SsEe\"".indexOf(line.charAt(0)) < 0) {
      return "";
    }
    Matcher marker = MARKER.matcher(DumpLines.withoutPadding(line));
    return marker.matches()
        ? (marker.group(1) + "_" + marker.group(2)).toUpperCase(Locale.ROOT)
        : "";
  }

  private FabricException damaged(String what) {
    return new FabricException(
        "line " + lines.number() + ": " + what + "; the file is truncated or damaged");
  }

  private Dump dump(String digest) {
    boolean swept = sections.keySet().containsAll(List.of("NODES", "PORTS", "LINKS"));
    Map<FabricEnd, String> guids = new HashMap<>(congestion.adapterGuids());
    FabricReading reading = swept ? fabric.reading() : null;
    if (reading != null) {
      reading.ports().stream()
          .filter(port -> port.portGuid() != null)
          .forEach(port -> guids.put(port.end(), port.portGuid()));
    }
    return new Dump(
        digest,
        header.time(),
        header.cleared(),
        sections,
        skipped,
        fabric.devices(),
        guids,
        reading,
        congestion.counters(),
        congestion.settings(),
        Stream.concat(reports.remarks().stream(), physical.remarks().stream()).toList(),
        physical.ports());
  }
}
