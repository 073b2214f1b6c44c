package io.bhealth.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Puts awkward values in the place of each number of a sound input. Jazzer changes a few bytes at a
 * time, and takes long to come upon a number that overflows.
 */
final class EdgeNumbers {
  private static final Pattern NUMBER = Pattern.compile("(?<=0x)\\p{XDigit}+|\\d+(?!x)");
  private static final List<String> EDGES =
      List.of("", "0", "-1", "999999999", "9223372036854775807", "9".repeat(25), "1e999");
  private static final int CONTEXT = 10;

  private EdgeNumbers() {}

  /** The first input for each place at which the parser threw. */
  static Map<String, byte[]> findings(FuzzTarget target) throws Exception {
    Map<String, byte[]> findings = new TreeMap<>();
    Set<String> tried = new HashSet<>();
    for (byte[] seed : target.seeds().call()) {
      String text = new String(seed, StandardCharsets.ISO_8859_1);
      String shape = text.replaceAll("\\p{XDigit}", "0");
      for (MatchResult number : NUMBER.matcher(text).results().toList()) {
        // Like rows of a table would only repeat each other.
        if (!tried.add(shape.substring(Math.max(0, number.start() - CONTEXT), number.start()))) {
          continue;
        }
        for (String edge : EDGES) {
          byte[] input =
              (text.substring(0, number.start()) + edge + text.substring(number.end()))
                  .getBytes(StandardCharsets.ISO_8859_1);
          try {
            target.parser().parse(input);
          } catch (RuntimeException | AssertionError e) {
            if (findings.putIfAbsent(e.getClass().getName() + " at " + place(e), input) == null) {
              System.err.println(target.name() + ": " + e + " at " + place(e));
            }
          }
        }
      }
    }
    System.err.println(target.name() + ": " + tried.size() * EDGES.size() + " inputs");
    return findings;
  }

  private static List<StackTraceElement> place(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("io.bhealth"))
        .limit(2)
        .toList();
  }
}
