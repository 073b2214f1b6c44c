package io.bhealth.host;

import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.SamePorts;
import io.bhealth.window.OpenRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The runs open on a host, oldest first. What they have in common is kept once, so that the state
 * and a hook's work grow no faster than their number.
 *
 * @param gone the runs that ended while one of these was open, oldest first
 */
record OpenRuns(List<PackedRun> runs, List<Gone> gone, SharedErrors shared) {
  static final OpenRuns NONE = new OpenRuns(List.of(), List.of(), SharedErrors.NONE);

  /**
   * A month-long job can see any number of short ones come and go, and its record must still fit.
   */
  private static final int MOST_SHARED_WITH = 1000;

  /** It shared the host with every run that began before the record {@code until}. */
  record Gone(RunRef ref, long until) {}

  List<RunRef> refs() {
    List<RunRef> refs = new ArrayList<>(runs.size());
    for (PackedRun run : runs) {
      refs.add(run.ref());
    }
    return refs;
  }

  /** A run's readings as of the sample that {@link #observe} has just taken in. */
  PackedRun startingAt(RunRef ref, Moment at, List<PortSample> ports, List<Observation> seen) {
    OpenRun run = OpenRun.start(ref, at, ports).observe(seen);
    return PackedRun.of(sharing(run, List.of(), shared.totals()));
  }

  OpenRuns with(PackedRun newest) {
    List<PackedRun> next = new ArrayList<>(runs);
    next.add(newest);
    return new OpenRuns(next, gone, shared);
  }

  /** Closes some, as of the record with this sequence. */
  OpenRuns without(Predicate<PackedRun> ends, long sequence) {
    List<PackedRun> staying = new ArrayList<>();
    List<Gone> left = new ArrayList<>(gone);
    for (PackedRun run : runs) {
      if (ends.test(run)) {
        left.add(new Gone(run.ref(), sequence));
      } else {
        staying.add(run);
      }
    }
    if (staying.isEmpty()) {
      return NONE;
    }
    int first = Math.max(0, left.size() - MOST_SHARED_WITH);
    while (first < left.size() && left.get(first).until <= staying.get(0).ref().sequence()) {
      first++;
    }
    return new OpenRuns(staying, List.copyOf(left.subList(first, left.size())), shared);
  }

  /**
   * Takes in a sample. An older run has seen all that a newer one has, so the first that learns
   * nothing from it speaks for the rest.
   */
  OpenRuns observe(List<PortStatus> ports, List<Rise> rises, List<Observation> seen) {
    List<PackedRun> next = new ArrayList<>(runs);
    for (int i = next.size() - 1; i >= 0; i--) {
      OpenRun before = next.get(i).unpack().orElse(null);
      if (before != null) {
        OpenRun after = before.observe(ports, List.of(), List.of()).observe(seen);
        if (OpenRunsJson.writeWorst(after).equals(OpenRunsJson.writeWorst(before))) {
          break;
        }
        next.set(i, PackedRun.of(after));
      }
    }
    return new OpenRuns(next, gone, shared.plus(rises));
  }

  OpenRuns renamed(SamePorts same) {
    return new OpenRuns(
        runs.stream()
            .map(run -> run.unpack().map(whole -> PackedRun.of(whole.renamed(same))).orElse(run))
            .toList(),
        gone,
        new SharedErrors(same.rekeyed(shared.totals())));
  }

  /** One of the runs, with all that it has shared. */
  Optional<OpenRun> whole(PackedRun packed) {
    long start = packed.ref().sequence();
    Map<Long, RunRef> others = new TreeMap<>();
    for (PackedRun run : runs) {
      others.put(run.ref().sequence(), run.ref());
    }
    for (Gone run : gone) {
      if (run.until > start) {
        others.put(run.ref.sequence(), run.ref);
      }
    }
    others.remove(start);
    List<RunRef> sharedWith =
        List.copyOf(others.values()).subList(0, Math.min(others.size(), MOST_SHARED_WITH));
    return packed.unpack().map(run -> sharing(run, sharedWith, shared.minus(run.sharedErrors())));
  }

  static OpenRun sharing(
      OpenRun run, List<RunRef> others, Map<PortName, Map<String, Long>> errors) {
    return new OpenRun(
        run.ref(), run.start(), run.baseline(), run.worst(), others, errors, run.observations());
  }
}
