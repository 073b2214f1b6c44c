package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.util.List;
import java.util.Map;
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
      Sweep sweep = contents.apply(mark);
      Adapters.Found found = new Adapters(sweep).of(dispatch.runs(), List.of());
      long read =
          found.ports().stream()
              .filter(port -> isRead(requireNonNull(sweep.ports().get(port.switchPort().end()))))
              .count();
      any |= read > 0;
      all &= found.all() && read == found.ports().size() && dispatch.missingHosts().isEmpty();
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

  private static boolean isRead(SweptPort port) {
    boolean any = false;
    for (Map.Entry<String, Count> counter : port.odometer().entrySet()) {
      if (Counter.roleOf(counter.getKey()) == Counter.Role.PHYSICAL) {
        if (counter.getValue().status() != Count.Status.LIVE) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }
}
