package io.bhealth.lsf;

import io.bhealth.testing.Corpus;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Captured output as replies. */
final class Captures {
  private Captures() {}

  /** A case of the Volclava index, with its status and both streams. */
  static Reply lava(String name) {
    return lavaCases(row -> row[0].equals(name)).get(name);
  }

  /** Every Volclava case whose command line matches. */
  static Map<String, Reply> lavaCommands(String regex) {
    return lavaCases(row -> row[1].replace("env LSB_NTRIES=1 ", "").matches(regex));
  }

  static Reply ibm(String file) {
    return said(Corpus.text("lsf/" + file));
  }

  static Reply said(String stdout) {
    return new Reply("command", 0, stdout, "");
  }

  private static Map<String, Reply> lavaCases(Predicate<String[]> wanted) {
    return Corpus.text("lava/index.tsv")
        .lines()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .filter(wanted)
        .collect(Collectors.toMap(row -> row[0], Captures::reply));
  }

  private static Reply reply(String[] row) {
    String stdout = row[5].equals("-") ? "" : Corpus.text("lava/" + row[5]);
    String stderr = row[6].equals("-") ? "" : row[6].replace("\\n", "\n");
    return new Reply(row[1], Integer.parseInt(row[3]), stdout, stderr);
  }
}
