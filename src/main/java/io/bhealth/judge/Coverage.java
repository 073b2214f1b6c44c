package io.bhealth.judge;

import io.bhealth.model.fabric.Sweep;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** How much of a job sweeps saw at the switch end of its hosts' cables. */
public enum Coverage {
  /** They read every one of those ports, from before its start until after its end. */
  WHOLE,
  /** They read every one so far, and the next sweep will tell the rest. */
  SO_FAR,
  /** The first sweep came after its start. */
  LATE,
  /** They missed some ports, or could not read their counters. */
  SOME_PORTS,
  NONE;

  /** Reading a sweep is slow. With more partial ones than this, some are taken to have gaps. */
  private static final int PARTIAL_SWEEPS_READ = 4;

  /** {@code around} are the sweeps around the dispatch, and {@code contents} reads one. */
  public static Coverage of(
      Dispatch dispatch, List<SweepMark> around, Function<SweepMark, Sweep> contents) {
    return among(dispatch, around, contents.andThen(SweptEnds::new));
  }

  /** The same, for a caller that keeps what it has read. */
  public static Coverage among(
      Dispatch dispatch, List<SweepMark> around, Function<SweepMark, SweptEnds> ends) {
    if (around.size() < 2) {
      return NONE;
    }
    SweepMark first = around.get(0);
    SweepMark last = around.get(around.size() - 1);
    List<SweepMark> partial = around.stream().filter(SweepMark::partial).toList();
    boolean any = false;
    boolean all = partial.size() <= PARTIAL_SWEEPS_READ;
    for (SweepMark mark :
        Stream.concat(Stream.of(first, last), partial.stream().limit(PARTIAL_SWEEPS_READ))
            .distinct()
            .toList()) {
      SweptEnds.Reach reach = ends.apply(mark).of(dispatch.runs());
      any |= reach.read() > 0;
      all &= reach.all() && dispatch.missingHosts().isEmpty();
    }
    Span span = Span.of(dispatch.runs());
    if (!all) {
      return any ? SOME_PORTS : NONE;
    }
    if (first.time().isAfter(span.start())) {
      return LATE;
    }
    return last.time().isBefore(span.end()) ? SO_FAR : WHOLE;
  }
}
