package io.bhealth.report;

import io.bhealth.model.NaturalOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes many host names briefly: {@code n[001-003,007],login1}. */
public final class HostRanges {
  /** The last number before any domain. */
  private static final Pattern NUMBERED = Pattern.compile("([^.]*?)(\\d{1,9})([^.\\d]*(?:\\..*)?)");

  private record Family(String prefix, String suffix) {}

  private HostRanges() {}

  public static String of(Collection<String> names) {
    Map<Family, List<String>> families = new LinkedHashMap<>();
    for (String name : names.stream().distinct().sorted(NaturalOrder::compare).toList()) {
      Matcher parts = NUMBERED.matcher(name);
      boolean numbered = parts.matches();
      families
          .computeIfAbsent(
              numbered ? new Family(parts.group(1), parts.group(3)) : new Family("", name),
              unused -> new ArrayList<>())
          .add(numbered ? parts.group(2) : "");
    }
    StringJoiner text = new StringJoiner(",");
    families.forEach(
        (family, numbers) -> {
          if (numbers.remove("")) {
            text.add(family.suffix());
          }
          if (!numbers.isEmpty()) {
            String middle = numbers.size() == 1 ? numbers.get(0) : "[" + ranges(numbers) + "]";
            text.add(family.prefix() + middle + family.suffix());
          }
        });
    return text.toString();
  }

  /** {@code 1-3,7}, from numbers in order. Leading zeros are kept. */
  public static String ranges(List<String> numbers) {
    StringJoiner text = new StringJoiner(",");
    int first = 0;
    for (int i = 0; i < numbers.size(); i++) {
      if (i + 1 == numbers.size() || !numbers.get(i + 1).equals(successor(numbers.get(i)))) {
        text.add(i == first ? numbers.get(i) : numbers.get(first) + "-" + numbers.get(i));
        first = i + 1;
      }
    }
    return text.toString();
  }

  private static String successor(String number) {
    String next = Long.toString(Long.parseLong(number) + 1);
    return "0".repeat(Math.max(0, number.length() - next.length())) + next;
  }
}
