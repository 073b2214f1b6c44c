package io.bhealth.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A host name or address, unresolved, and a port. */
public record Endpoint(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([\\p{XDigit}:.]{2,45})]|(\\w[\\w.-]{0,252})):(\\d{1,5})");
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]", Pattern.CASE_INSENSITIVE);

  /** Null for {@code off}, and after a mistake. */
  static @Nullable Endpoint read(Value value, int leastPort, String example) {
    String description = "off, or an address and port such as " + example;
    String text = value.isOff() ? null : value.text(description);
    if (text == null) {
      return null;
    }
    Matcher parts = FORM.matcher(text);
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : -1;
    if (port < leastPort || port > 65_535) {
      value.expected(description);
      return null;
    }
    return new Endpoint(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
  }

  /** By the spelling alone: what another name resolves to can change. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
