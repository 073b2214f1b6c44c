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
import io.bhealth.testing.ManualClock;
import io.bhealth.window.OpenRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * 10,000 hosts of 8 ports that run a million jobs a day, and LSF's answers about them. Every host
 * starts a job at once, so each turn of the poller meets 10,000 records.
 */
final class BusyCluster implements MadeUpCluster {
  static final int HOSTS = 10_000;

  /** A hundred a day on each host, with a pause between them. */
  static final Duration JOB = Duration.ofSeconds(854);

  static final Duration PAUSE = Duration.ofSeconds(10);

  /** The first hosts run jobs of 16 hosts, and the others jobs of one. */
  private static final int IN_WIDE_JOBS = 160;

  private final ManualClock clock;
  private final Instant booted;

  private int generation;
  private boolean running;
  private Instant started;

  BusyCluster(ManualClock clock) {
    this.clock = clock;
    this.booted = clock.instant().minus(Duration.ofDays(20));
  }

  /** Starts a job on every host, or ends it. */
  @Override
  public Stream<Sample> nextTurn() {
    clock.advance(running ? JOB : PAUSE);
    running = !running;
    if (running) {
      generation++;
      started = clock.instant();
    }
    return IntStream.range(0, HOSTS).parallel().mapToObj(this::record);
  }

  @Override
  public Stream<String> hosts() {
    return IntStream.range(0, HOSTS).mapToObj(MadeUpCluster::name);
  }

  @Override
  public Stream<Listed> jobs() {
    List<Listed> jobs = new ArrayList<>();
    for (int past = Math.max(1, generation - 4); past <= generation; past++) {
      for (int host = 0; host < HOSTS; host += host < IN_WIDE_JOBS ? 16 : 1) {
        jobs.add(
            new Listed(
                jobOn(host, past),
                past == generation && running,
                host,
                host < IN_WIDE_JOBS ? 16 : 1));
      }
    }
    return jobs.stream();
  }

  long jobOn(int host) {
    return jobOn(host, generation);
  }

  private static long jobOn(int host, int generation) {
    return (long) generation * HOSTS + (host < IN_WIDE_JOBS ? host / 16 * 16 : host);
  }

  private Sample record(int host) {
    String state = Long.toHexString(new SplittableRandom(host).nextLong());
    RunRef run =
        new RunRef(
            new JobId(jobOn(host), 0),
            new Caller(MadeUpCluster.owner(jobOn(host)), false),
            2L * generation - 1);
    Moment from = moment(host, started);
    Moment at = moment(host, clock.instant());
    List<PortSample> ports = ports(host, at, running ? generation - 1 : generation);
    List<Rise> rises =
        running || !isNoisy(host)
            ? List.of()
            : List.of(
                new Rise(
                    ports.get(3).status().name(),
                    "symbol_error",
                    12,
                    false,
                    from,
                    at,
                    0.3,
                    List.of(run)));
    RunEvent event =
        running
            ? new RunEvent.Started(run)
            : new RunEvent.Ended(
                run,
                OpenRun.start(run, from, ports(host, from, generation - 1))
                    .observe(List.of(), rises, List.of(run))
                    .windowTo(at, ports));
    return new Sample(
        MadeUpCluster.name(host),
        new Epoch(state, 1, moment(host, booted)),
        running ? run.sequence() : run.sequence() + 1,
        at,
        null,
        ports,
        rises,
        running ? List.of(run) : List.of(),
        event);
  }

  private static boolean isNoisy(int host) {
    return host % 100 == 99;
  }

  private static List<PortSample> ports(int host, Moment at, int jobsEnded) {
    return MadeUpCluster.ports(
        host, 8, at, Map.of("symbol_error", isNoisy(host) ? 12L * jobsEnded : 0));
  }

  private Moment moment(int host, Instant time) {
    return MadeUpCluster.moment(host, booted, time);
  }
}
