package io.bhealth.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error counter's rise between two readings.
 *
 * @param load the busier direction's share of the link's rate meanwhile, if known
 * @param runs the runs open from one reading to the other: exclusive if one, shared if several
 */
public record Rise(
    PortName port,
    String counter,
    long amount,
    boolean lowerBound,
    Moment from,
    Moment to,
    @Nullable Double load,
    List<RunRef> runs) {

  @Internal
  public Rise withRuns(List<RunRef> others) {
    return new Rise(port, counter, amount, lowerBound, from, to, load, others);
  }

  @Internal
  public Rise on(PortName other) {
    return other.equals(port)
        ? this
        : new Rise(other, counter, amount, lowerBound, from, to, load, runs);
  }
}
