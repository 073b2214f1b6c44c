package io.bhealth.model;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A port of a host's adapter, written {@code mlx5_0/1}. mlx5_2 sorts before mlx5_10. */
public record PortName(String device, int number) implements Comparable<PortName> {
  private static final Pattern FORM = Pattern.compile("([^/\\s]+)/(\\d{1,3})");

  private static final int MOST_SHARED = 256;

  /** A cluster has few names, and a wide job has each on thousands of ports. */
  private static final Map<String, PortName> SHARED = new ConcurrentHashMap<>();

  public static Optional<PortName> parse(String text) {
    PortName name = SHARED.get(text);
    if (name == null) {
      Matcher form = FORM.matcher(text);
      if (!form.matches()) {
        return Optional.empty();
      }
      name = new PortName(form.group(1), Integer.parseInt(form.group(2)));
      if (SHARED.size() < MOST_SHARED) {
        SHARED.put(text, name);
      }
    }
    return Optional.of(name);
  }

  /** Whether some names of devices and ports take it in. */
  @Internal
  public boolean isAmong(Collection<String> names) {
    return names.contains(device) || names.contains(toString());
  }

  @Override
  public int compareTo(PortName other) {
    int byDevice = NaturalOrder.compare(device, other.device);
    return byDevice != 0 ? byDevice : Integer.compare(number, other.number);
  }

  // Written out, since linking a record's own equals would cost every hook some 25 ms.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PortName port && number == port.number && device.equals(port.device);
  }

  @Override
  public int hashCode() {
    return device.hashCode() * 31 + number;
  }

  @Override
  public String toString() {
    return device + "/" + number;
  }
}
