package io.bhealth.poller;

import io.bhealth.model.Caller;
import io.bhealth.model.Epoch;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.PortSample;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.OpenRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One host of a {@link NoisyCluster}. Its noise is a {@code packet_seq_err} at a steady pace. */
final class NoisyHost {
  /**
   * Its neighbours are those open before it, and those in {@code started} from {@code later} on.
   */
  private record Run(
      RunRef ref, Moment start, Map<String, Long> errors, List<RunRef> earlier, int later) {}

  final int number;
  private final int portCount;
  private final Duration noiseEvery;
  private final Map<Long, Run> open = new LinkedHashMap<>();
  private final List<RunRef> started = new ArrayList<>();
  private Instant booted;
  private Epoch epoch;
  private Moment last;
  private Map<String, Long> errors = Map.of();
  private long flaps;
  private long sequence;
  private boolean dead;

  /** With no noise if {@code noiseEvery} is null. */
  NoisyHost(int number, int portCount, Duration noiseEvery, Instant now) {
    this.number = number;
    this.portCount = portCount;
    this.noiseEvery = noiseEvery;
    reboot(now);
  }

  void reboot(Instant now) {
    booted = now.minusSeconds(180);
    last = MadeUpCluster.moment(number, booted, now);
    epoch =
        new Epoch(
            Long.toHexString(new SplittableRandom(number).nextLong()),
            epoch == null ? 1 : epoch.number() + 1,
            last);
    errors = Map.of();
    flaps = 0;
    open.clear();
  }

  void flap() {
    flaps++;
  }

  NoisyHost loseALink() {
    dead = true;
    return this;
  }

  Sample sample(Instant time) {
    return take(time, 0);
  }

  /** Starts the job, or ends it if it runs. Job 0 is none. */
  Sample take(Instant time, long job) {
    Moment at = MadeUpCluster.moment(number, booted, time);
    Map<String, Long> totals =
        Map.of(
            "packet_seq_err",
            noiseEvery == null ? 0 : at.since(epoch.start()).dividedBy(noiseEvery),
            "link_downed",
            flaps);
    List<PortSample> ports = new ArrayList<>(MadeUpCluster.ports(number, portCount, at, totals));
    if (dead) {
      ports.set(
          0,
          new PortSample(
              ports.get(0).status().withLink(ScriptedHost.DOWN, null), ports.get(0).odometer()));
    }
    List<RunRef> during = refs();
    List<Rise> rises = new ArrayList<>();
    totals.forEach(
        (counter, total) -> {
          long amount = total - errors.getOrDefault(counter, 0L);
          if (amount > 0) {
            rises.add(new Rise(ports.get(3).name(), counter, amount, false, last, at, 0.3, during));
          }
        });
    errors = totals;
    last = at;
    sequence++;
    RunEvent event =
        job == 0 ? null : open.containsKey(job) ? end(open.remove(job), ports) : start(job, during);
    return new Sample(
        MadeUpCluster.name(number), epoch, sequence, at, null, ports, rises, refs(), event);
  }

  private RunEvent start(long job, List<RunRef> others) {
    RunRef ref =
        new RunRef(new JobId(job, 0), new Caller(MadeUpCluster.owner(job), false), sequence);
    started.add(ref);
    open.put(job, new Run(ref, last, errors, others, started.size()));
    return new RunEvent.Started(ref);
  }

  private RunEvent end(Run run, List<PortSample> ports) {
    return new RunEvent.Ended(
        run.ref,
        OpenRun.start(
                run.ref, run.start, MadeUpCluster.ports(number, portCount, run.start, run.errors))
            .observe(
                List.of(),
                List.of(),
                Stream.concat(
                        run.earlier.stream(), started.subList(run.later, started.size()).stream())
                    .limit(1_000)
                    .toList())
            .windowTo(last, ports));
  }

  private List<RunRef> refs() {
    return open.values().stream().map(Run::ref).toList();
  }
}
