package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Mishap;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.OtherCause;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job on one host.
 *
 * @param start when it began, or when its only record was made
 * @param window null if nothing was measured that is sure to be the job's
 * @param rises the error rises known to lie inside the run, where each was asked for
 * @param risesBefore of the host's rises in the day before, at least the last of each counter that
 *     rose in the run
 * @param tallies the sums of the rises inside it, which are what it is judged by
 * @param sampling null unless a hook's record is missing
 * @param nearby rises that may bear on it: those of periodic counters whose steps lie only partly
 *     in the run, and those around it of a physical counter that rose in it
 * @param refusal why the gate turned the job away
 */
public record HostRun(
    String host,
    State state,
    Instant start,
    @Nullable RunWindow window,
    List<Rise> rises,
    List<Rise> risesBefore,
    @Nullable String refusal,
    @Internal List<Tally> tallies,
    @Internal @Nullable Sampling sampling,
    @Internal List<Guest> guests,
    @Internal List<Rise> nearby) {

  public HostRun(
      String host,
      State state,
      Instant start,
      @Nullable RunWindow window,
      List<Rise> rises,
      List<Rise> risesBefore,
      @Nullable String refusal) {
    this(
        host,
        state,
        start,
        window,
        rises,
        risesBefore,
        refusal,
        Tally.plus(List.of(), rises),
        null,
        List.of(),
        List.of());
  }

  /** Errors this near to those of a run are taken for the same fault. */
  @Internal public static final Duration NEARBY = Duration.ofMinutes(5);

  /** How much of a run was seen. */
  public enum State {
    ENDED,
    /** The window reaches to the host's newest sample. */
    RUNNING,
    /** Any window reaches to when LSF last saw the job running, and holds lower bounds. */
    NO_END,
    NO_START,
    REFUSED
  }

  /** The last time that the run is known to have reached. */
  public Instant end() {
    if (window == null) {
      return start;
    }
    return isSampled()
        ? Collections.max(
            List.of(
                start,
                Collections.min(
                    List.of(window.end().time(), requireNonNull(sampling).gap().time().end()))))
        : start.plus(window.length());
  }

  /** Whether its window is that of the host's own samples, and so wider than the run. */
  @Internal
  public boolean isSampled() {
    return sampling != null && sampling.window() != null;
  }

  Sampling.Detail detail() {
    return sampling == null ? Sampling.Detail.NONE : sampling.detail();
  }

  /** Whether no other job can have made the traffic of its window. */
  boolean ownsItsTraffic() {
    return sharedWith().isEmpty() && !detail().othersInWindow();
  }

  @Internal
  public Optional<Instant> rebooted() {
    return Optional.ofNullable(sampling).map(Sampling::rebooted);
  }

  /** A host without hooks that came up after the job may have gone down after it too. */
  @Internal
  public boolean surelyRebooted() {
    if (sampling == null || sampling.rebooted() == null) {
      return false;
    }
    Gap gap = sampling.gap();
    return gap.kind() == Gap.Kind.NO_END || !sampling.rebooted().isAfter(gap.time().end());
  }

  HostRun with(Sampling newSampling) {
    return new HostRun(
        host,
        state,
        start,
        window,
        rises,
        risesBefore,
        refusal,
        tallies,
        newSampling,
        guests,
        nearby);
  }

  /** What befell the host in the run that is nothing to do with the network. */
  List<OtherCause> otherCauses() {
    List<OtherCause> causes = new ArrayList<>();
    boolean logged = window != null && !window.observations().isEmpty();
    for (Mishap mishap : logged ? Catalogue.MISHAPS : List.<Mishap>of()) {
      events(mishap.name())
          .forEach(
              event ->
                  causes.add(
                      new OtherCause(
                          mishap.kind(),
                          host,
                          event.at().time(),
                          "logged " + event.label(),
                          mishap.effect(),
                          !sharedWith().isEmpty())));
    }
    rebooted()
        .ifPresent(
            time ->
                causes.add(
                    new OtherCause(
                        OtherCause.Kind.REBOOT,
                        host,
                        time,
                        surelyRebooted()
                            ? "rebooted under the job"
                            : "rebooted soon after the job's end, or under it",
                        OtherCause.Effect.NONE,
                        false)));
    return causes;
  }

  @Internal
  public List<Observation> events(String signal) {
    return window == null
        ? List.of()
        : window.observations().stream().filter(one -> one.signal().equals(signal)).toList();
  }

  /** The same run, given who else was there. */
  @Internal
  public HostRun among(List<RunRef> hooked, List<Guest> newGuests) {
    return new HostRun(
        host,
        state,
        start,
        window == null ? null : window.withSharedWith(hooked),
        rises,
        risesBefore,
        refusal,
        tallies,
        sampling,
        newGuests,
        nearby);
  }

  /** The same run, with what the poller keeps by its time rather than by the run. */
  @Internal
  public HostRun seeing(List<Observation> observations, List<Rise> newNearby) {
    RunWindow own = requireNonNull(window);
    return new HostRun(
        host,
        state,
        start,
        own.withObservations(
            Stream.concat(
                    own.observations().stream().filter(Observation::isOfEverySample),
                    observations.stream())
                .toList()),
        rises,
        risesBefore,
        refusal,
        tallies,
        sampling,
        guests,
        newNearby);
  }

  /** For a run with a window. */
  @Internal
  public Moment startOnHost() {
    return isSampled() ? onHost(start) : requireNonNull(window).start();
  }

  @Internal
  public Moment endOnHost() {
    return isSampled() ? onHost(end()) : requireNonNull(window).end();
  }

  private Moment onHost(Instant time) {
    Moment known = requireNonNull(window).start();
    return known.plus(Duration.between(known.time(), time));
  }

  /** The ports in use; none without a window. */
  public List<PortWindow> ports() {
    if (window == null) {
      return List.of();
    }
    for (PortWindow port : window.ports()) {
      if (!port.status().isInUse()) {
        return window.ports().stream().filter(other -> other.status().isInUse()).toList();
      }
    }
    return window.ports();
  }

  public Duration length() {
    return window == null ? Duration.ZERO : window.length();
  }

  public List<JobId> sharedWith() {
    return window == null
        ? List.of()
        : Stream.concat(
                window.sharedWith().stream().map(RunRef::job), guests.stream().map(Guest::job))
            .distinct()
            .sorted()
            .toList();
  }
}
