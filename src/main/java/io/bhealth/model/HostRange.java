package io.bhealth.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns number ranges, such as {@code gpu[001-016,020]}, into globs that match the same names. */
final class HostRange {
  private static final Pattern BRACKET =
      Pattern.compile("(?<!\\\\)\\[(\\d{1,9}(?:-\\d{1,9})?(?:, ?\\d{1,9}(?:-\\d{1,9})?)*)]");

  /** These have always been sets of characters, and mean the same as numbers or not at all. */
  private static final Pattern CHARACTERS = Pattern.compile("\\d-\\d|[1-9]\\d*|0");

  private static final int MOST_GLOBS = 10_000;

  private HostRange() {}

  /** The term itself, if it has no range. */
  static List<String> globs(String term) {
    Matcher bracket = BRACKET.matcher(term);
    List<String> globs = List.of("");
    int done = 0;
    while (bracket.find()) {
      if (!CHARACTERS.matcher(bracket.group(1)).matches()) {
        globs = product(globs, term.substring(done, bracket.start()), numbers(bracket.group(1)));
        done = bracket.end();
      }
    }
    return product(globs, term.substring(done), List.of(""));
  }

  private static List<String> product(List<String> heads, String middle, List<String> tails) {
    if ((long) heads.size() * tails.size() > MOST_GLOBS) {
      throw new IllegalArgumentException("it has too many ranges");
    }
    List<String> all = new ArrayList<>();
    for (String head : heads) {
      for (String tail : tails) {
        all.add(head + middle + tail);
      }
    }
    return all;
  }

  private static List<String> numbers(String list) {
    List<String> globs = new ArrayList<>();
    if (list.indexOf('-') < 0 && list.indexOf(',') < 0) {
      // [01] is 0 or 1 as well.
      globs.add("[" + list + "]");
    }
    for (String range : list.split(",", -1)) {
      String[] ends = range.strip().split("-", -1);
      long next = Long.parseLong(ends[0]);
      long last = Long.parseLong(ends[ends.length - 1]);
      if (last < next) {
        throw new IllegalArgumentException("the range " + range + " runs backwards");
      }
      while (next <= last) {
        String number = Long.toString(next);
        number = "0".repeat(Math.max(0, ends[0].length() - number.length())) + number;
        // Whole tens, hundreds and so on take one glob each.
        int free = 0;
        long block = 1;
        while (free + 1 < number.length()
            && next % (block * 10) == 0
            && next + block * 10 <= last + 1) {
          block *= 10;
          free++;
        }
        globs.add(number.substring(0, number.length() - free) + "[0-9]".repeat(free));
        next += block;
      }
    }
    return globs;
  }
}
