package io.bhealth.logs;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Brings the spellings of an IP address to the one that hosts record. {@code InetAddress} would ask
 * a name server about any text that it cannot parse.
 */
final class IpLiteral {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 =
      Pattern.compile(String.join("\\.", OCTET, OCTET, OCTET, OCTET));
  private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{1,4}");
  private static final String MAPPED = "00000000000000000000ffff";
  private static final int DIGITS = 32;

  private IpLiteral() {}

  /** A zone, as in {@code fe80::1%ib0}, is dropped. */
  static Optional<String> parse(String text) {
    if (IPV4.matcher(text).matches()) {
      return Optional.of(text);
    }
    int zone = text.indexOf('%');
    String address = zone < 0 ? text : text.substring(0, zone);
    int gap = address.indexOf("::");
    Optional<String> digits =
        gap < 0
            ? digits(address)
            : digits(address.substring(0, gap))
                .flatMap(
                    head -> digits(address.substring(gap + 2)).map(tail -> joined(head, tail)));
    return digits
        .filter(all -> all.length() == DIGITS)
        .map(all -> of(HexFormat.of().parseHex(all)));
  }

  /** Of 4 or 16 bytes. */
  static String of(byte[] bytes) {
    String digits = HexFormat.of().formatHex(bytes);
    return bytes.length == 4 || digits.startsWith(MAPPED)
        ? IntStream.range(bytes.length - 4, bytes.length)
            .mapToObj(i -> Integer.toString(Byte.toUnsignedInt(bytes[i])))
            .collect(Collectors.joining("."))
        : digits;
  }

  /** The gap stands for one group at least. */
  private static String joined(String head, String tail) {
    return head + "0".repeat(Math.max(4, DIGITS - head.length() - tail.length())) + tail;
  }

  private static Optional<String> digits(String groups) {
    StringBuilder digits = new StringBuilder();
    for (String group : groups.isEmpty() ? new String[0] : groups.split(":", -1)) {
      Matcher dotted = IPV4.matcher(group);
      if (GROUP.matcher(group).matches()) {
        digits.append(HexFormat.of().toHexDigits((short) Integer.parseInt(group, 16)));
      } else if (dotted.matches()) {
        for (int octet = 1; octet <= 4; octet++) {
          digits.append(HexFormat.of().toHexDigits((byte) Integer.parseInt(dotted.group(octet))));
        }
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(digits.toString());
  }
}
