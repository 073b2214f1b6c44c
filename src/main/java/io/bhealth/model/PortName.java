package io.bhealth.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A port of a host's adapter, written {@code mlx5_0/1}. mlx5_2 sorts before mlx5_10. */
public record PortName(String device, int number) implements Comparable<PortName> {
  private static final Pattern FORM = Pattern.compile("([^/\\s]+)/(\\d{1,3})");

  public static Optional<PortName> parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Optional.of(new PortName(form.group(1), Integer.parseInt(form.group(2))))
        : Optional.empty();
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
