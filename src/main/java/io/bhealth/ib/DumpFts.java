package io.bhealth.ib;

import io.bhealth.exec.Outcome;
import io.bhealth.model.fabric.Forwarding;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code dump_fts -n}: every switch's unicast forwarding table. */
final class DumpFts {
  static final String TOOL = "dump_fts";
  static final int UNICAST_LIDS = 0xc000;

  private static final Pattern HEADER =
      Pattern.compile(
          "Unicast lids \\[0x\\p{XDigit}+-0x(\\p{XDigit}{1,4})] of switch [^(]* guid 0x(\\p{XDigit}{16}) \\(");
  private static final Pattern FAILED =
      Pattern.compile(
          "(?m)^SubnGet\\(LFT\\) failed on .* Node GUID 0x(\\p{XDigit}{1,16}) SMA LID ");
  private static final int ROW_LENGTH = "0x0001 007".length();

  private DumpFts() {}

  /** Without destinations' names, which cost a look-up for each row. */
  static List<String> arguments() {
    return List.of("-n");
  }

  /** A table of which a block could not be read is left out. */
  static Forwarding parse(Outcome.Exited output) {
    Map<String, byte[]> tables = new TreeMap<>();
    byte[] table = new byte[0];
    for (Iterator<String> lines = output.stdout().lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (line.startsWith("0x") && line.length() >= ROW_LENGTH) {
        row(line, table);
      } else if (line.startsWith("Unicast")) {
        Matcher header = HEADER.matcher(line);
        table = new byte[header.lookingAt() ? Integer.parseInt(header.group(1), 16) + 1 : 0];
        Arrays.fill(table, (byte) Forwarding.NO_ROUTE);
        if (table.length > 0) {
          tables.put(Guids.of(header.group(2)), table);
        }
      }
    }
    FAILED.matcher(output.stderr()).results().forEach(hit -> tables.remove(Guids.of(hit.group(1))));
    return new Forwarding(tables);
  }

  private static void row(String line, byte[] table) {
    try {
      int lid = Integer.parseUnsignedInt(line, 2, 6, 16);
      if (lid < table.length) {
        table[lid] = (byte) Integer.parseInt(line, 7, ROW_LENGTH, 10);
      }
    } catch (NumberFormatException e) {
      throw new FabricException(TOOL + " printed a row that is no route: " + line);
    }
  }
}
