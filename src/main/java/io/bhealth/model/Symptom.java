package io.bhealth.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something sudden on one of a host's links, which other hosts may have met at the same time.
 *
 * @param since the reading before it; this and the next two times are by the host's clock
 * @param seen the first reading that showed it
 * @param ended the first reading at which the link was back; null until then
 * @param amount the flaps, or else the errors, that the port counted
 * @param inferred whether it is known only from the totals either side of missing records
 * @param skew how far the host's clock is known to be ahead of the poller's
 * @param behind the port's switch, if a sweep has shown it
 * @param incident null while it is the host's own
 * @param signal of the event that was logged; empty for the other kinds
 */
@Internal
public record Symptom(
    String host,
    PortName port,
    Kind kind,
    Instant since,
    Instant seen,
    @Nullable Instant ended,
    long amount,
    boolean inferred,
    Duration skew,
    @Nullable Switch behind,
    @Nullable Long incident,
    String signal) {
  /** One of a link. */
  public Symptom(
      String host,
      PortName port,
      Kind kind,
      Instant since,
      Instant seen,
      @Nullable Instant ended,
      long amount,
      boolean inferred,
      Duration skew,
      @Nullable Switch behind,
      @Nullable Long incident) {
    this(host, port, kind, since, seen, ended, amount, inferred, skew, behind, incident, "");
  }

  /** A logged symptom speaks for its signal's events within this. */
  public static final Duration ONE_TROUBLE = Duration.ofMinutes(30);

  /** What happened. */
  public enum Kind {
    /** The port counted its link's going down. */
    FLAP,
    /** The link was not up, and counted nothing: as with no driver. */
    DOWN,
    /** The same for a link that had trained, and waited for a subnet manager. */
    INIT,
    SLOW,
    /**
     * A physical counter rose at a pace that reaches its {@code fail} limit, on a link that stayed
     * up.
     */
    ERRORS,
    /** The driver logged an event. */
    LOGGED;

    public boolean isDrop() {
      return this == FLAP || this == DOWN || this == INIT;
    }

    /** Whether it adds up towards a limit. */
    public boolean isCounted() {
      return this == FLAP || this == ERRORS;
    }

    public boolean isLike(Kind other) {
      return this == other || (isDrop() && other.isDrop());
    }
  }

  /** A switch, by the name that people know it under. */
  public record Switch(String guid, String name) {}

  public Symptom in(long newIncident) {
    return new Symptom(
        host, port, kind, since, seen, ended, amount, inferred, skew, behind, newIncident, signal);
  }

  public Symptom placed(Duration newSkew, @Nullable Switch newSwitch) {
    return new Symptom(
        host, port, kind, since, seen, ended, amount, inferred, newSkew, newSwitch, incident,
        signal);
  }

  Symptom on(PortName newPort) {
    return new Symptom(
        host, newPort, kind, since, seen, ended, amount, inferred, skew, behind, incident, signal);
  }

  /** By the poller's clock, like {@link #latest}. */
  public Instant earliest() {
    return since.minus(skew);
  }

  /** It began no later than this. */
  public Instant latest() {
    return seen.minus(skew);
  }

  /**
   * Whether an incident accounts for what a port counted in a step. A step that spans several
   * samples need only reach into it.
   */
  public boolean excuses(PortName counted, String counter, Instant from, Instant to) {
    Instant last = kind == Kind.SLOW ? seen : ended;
    return incident != null
        && kind != Kind.LOGGED
        && port.equals(counted)
        && !to.isBefore(seen)
        && (last == null
            || (Counter.isPeriodic(counter) ? from.isBefore(last) : !to.isAfter(last)));
  }

  /** The same for an event on any of its host's ports. One trouble is logged again and again. */
  public boolean excusesEvent(String logged, Instant time) {
    return incident != null
        && signal.equals(logged)
        && !time.isBefore(since)
        && time.isBefore(seen.plus(ONE_TROUBLE));
  }

  /** The same for the switch end, between two sweeps. A port that is not named may be any. */
  public boolean excusesSwept(@Nullable PortId cabled, Instant from, Instant to) {
    Instant last = kind == Kind.SLOW ? seen : ended;
    return incident != null
        && kind != Kind.LOGGED
        && (cabled == null || cabled.name().equals(port))
        && to.isAfter(earliest())
        && (last == null || from.isBefore(last.minus(skew)));
  }
}
