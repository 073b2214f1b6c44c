package io.bhealth.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** LSF's long format, which breaks a line in mid-word and indents the rest under its time stamp. */
final class Wrapped {
  /** A time stamp, with the year where a site shows it. It has no groups. */
  static final String TIME =
      "(?:[A-Z][a-z]{2} +){1,2}\\d{1,2} \\d\\d:\\d\\d(?::\\d\\d)?(?: \\d{4})?";

  private static final Pattern WITH_YEAR =
      Pattern.compile("\\w{3} \\w{3} [ \\d]\\d [\\d:]{8} \\d{4}: ");
  private static final String INDENT = " ".repeat(21);
  private static final String YEAR_INDENT = " ".repeat(26);

  private Wrapped() {}

  /** The logical lines, each with a line feed wherever LSF broke it. */
  static List<String> entries(List<String> lines) {
    boolean years = lines.stream().anyMatch(line -> WITH_YEAR.matcher(line).lookingAt());
    List<StringBuilder> entries = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith(INDENT) && !entries.isEmpty()) {
        String indent = years && line.startsWith(YEAR_INDENT) ? YEAR_INDENT : INDENT;
        entries.get(entries.size() - 1).append('\n').append(line, indent.length(), line.length());
      } else {
        entries.add(new StringBuilder(line));
      }
    }
    return entries.stream().map(StringBuilder::toString).toList();
  }

  static String join(String entry) {
    return entry.replace("\n", "");
  }

  /** A pattern for joined text, in which any blank may have been lost at a break. */
  static Pattern pattern(String regex) {
    return Pattern.compile(regex.replace(" ", " ?"), Pattern.DOTALL);
  }
}
