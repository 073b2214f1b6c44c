package io.bhealth.model;

import java.time.Duration;
import java.time.Instant;

/**
 * A point in a host's life. Within one boot, uptime orders moments even if the clock is stepped.
 */
public record Moment(String bootId, Duration uptime, Instant time) {
  /** This moment's time on the clock that the host had at the reference moment. */
  public Instant onClockOf(Moment reference) {
    return bootId.equals(reference.bootId)
        ? reference.time.plus(uptime.minus(reference.uptime))
        : time;
  }

  public Duration since(Moment earlier) {
    return bootId.equals(earlier.bootId)
        ? uptime.minus(earlier.uptime)
        : Duration.between(earlier.time, time);
  }

  public Moment plus(Duration elapsed) {
    return new Moment(bootId, uptime.plus(elapsed), time.plus(elapsed));
  }
}
