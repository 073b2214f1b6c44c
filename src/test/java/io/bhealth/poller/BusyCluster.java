package io.bhealth.poller;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.BestSeen;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Epoch;
import io.bhealth.model.Expectation;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.OpenRun;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * 10,000 hosts of 8 ports that run a million jobs a day, and LSF's answers about them. Every host
 * starts a job at once, so each turn of the poller meets 10,000 records.
 */
final class BusyCluster implements Runner {
  static final int HOSTS = 10_000;

  /** A hundred a day on each host, with a pause between them. */
  static final Duration JOB = Duration.ofSeconds(854);

  static final Duration PAUSE = Duration.ofSeconds(10);

  /** The first hosts run jobs of 16 hosts, and the others jobs of one. */
  private static final int IN_WIDE_JOBS = 160;

  private static final List<Counter> MLX5_COUNTERS =
      Counter.catalogue().stream()
          .takeWhile(counter -> !counter.name().equals("tx_bytes"))
          .toList();

  private final Clock clock;
  private final Instant booted;
  private final AtomicInteger queries = new AtomicInteger();
  private int generation;
  private boolean running;
  private Instant started;

  BusyCluster(Clock clock) {
    this.clock = clock;
    this.booted = clock.instant().minus(Duration.ofDays(20));
  }

  /** Starts a job on every host, or ends it, and gives each host's record. */
  IntFunction<Sample> step() {
    running = !running;
    if (running) {
      generation++;
      started = clock.instant();
    }
    return this::record;
  }

  int takeQueries() {
    return queries.getAndSet(0);
  }

  long jobOn(int host) {
    return jobOn(host, generation);
  }

  private static long jobOn(int host, int generation) {
    return (long) generation * HOSTS + (host < IN_WIDE_JOBS ? host / 16 * 16 : host);
  }

  static String name(int host) {
    return "n" + Integer.toString(100_000 + host).substring(1);
  }

  private Sample record(int host) {
    String state = Long.toHexString(new SplittableRandom(host).nextLong());
    RunRef run =
        new RunRef(
            new JobId(jobOn(host), 0), new Caller(owner(jobOn(host)), false), 2L * generation - 1);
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
        name(host),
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

  private Moment moment(int host, Instant time) {
    SplittableRandom random = new SplittableRandom(-host);
    return new Moment(
        new UUID(random.nextLong(), random.nextLong()).toString(),
        Duration.between(booted, time),
        time);
  }

  /**
   * Every traffic and wait counter has digits of its own, as on real ports, which limits packing.
   */
  private static List<PortSample> ports(int host, Moment at, int jobsEnded) {
    SplittableRandom random = new SplittableRandom(host);
    long seconds = at.uptime().toSeconds();
    List<PortSample> ports = new ArrayList<>();
    for (int adapter = 0; adapter < 8; adapter++) {
      Map<String, Count> odometer = new TreeMap<>();
      for (Counter counter : MLX5_COUNTERS) {
        long total =
            switch (counter.role()) {
              case TRAFFIC ->
                  seconds
                      * random.nextLong(2_000_000_000L, 6_000_000_000L)
                      / (counter.name().endsWith("data") ? 1 : 997);
              case WAIT -> seconds * random.nextLong(100, 1000);
              default ->
                  isNoisy(host) && adapter == 3 && counter.name().equals("symbol_error")
                      ? 12L * jobsEnded
                      : 0;
            };
        odometer.put(counter.name(), new Count(total, 0, Count.Status.LIVE));
      }
      Pcie pcie = new Pcie(16, 32);
      ports.add(
          new PortSample(
              new PortStatus(
                  new PortName("mlx5_" + adapter, 1),
                  "0xa088c20300" + Integer.toHexString(0x100000 + host * 64 + adapter * 4),
                  "0000:1" + adapter + ":00.0",
                  true,
                  ScriptedHost.FULL,
                  pcie,
                  new BestSeen(400.0, 4, pcie),
                  new Expectation(Expectation.Source.HISTORY, 400.0, 4)),
              odometer));
    }
    return ports;
  }

  private static String owner(long job) {
    return "user" + job % 300;
  }

  @Override
  public Outcome run(Command command) {
    queries.incrementAndGet();
    String answer =
        switch (Path.of(command.arguments().get(0)).getFileName().toString()) {
          case "lsid" ->
              "IBM Spectrum LSF Standard 10.1.0.15\nMy cluster name is big\nMy master name is m1\n";
          case "bhosts" ->
              IntStream.range(0, HOSTS)
                  .mapToObj(host -> name(host) + " ok - 64 0 0 0 0 0\n")
                  .collect(
                      Collectors.joining(
                          "", "HOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n", ""));
          case "bjobs" -> jobsOfTheLastHour();
          default -> throw new AssertionError("unexpected: " + command.arguments());
        };
    return new Outcome.Exited(0, answer, "");
  }

  private String jobsOfTheLastHour() {
    StringJoiner json = new StringJoiner(",\n", "{\"COMMAND\":\"bjobs\",\"RECORDS\":[", "]}");
    for (int past = Math.max(1, generation - 4); past <= generation; past++) {
      for (int host = 0; host < HOSTS; host += host < IN_WIDE_JOBS ? 16 : 1) {
        long job = jobOn(host, past);
        String hosts =
            IntStream.range(host, host + (host < IN_WIDE_JOBS ? 16 : 1))
                .mapToObj(each -> "64*" + name(each))
                .collect(Collectors.joining(":"));
        json.add(
            "{\"JOBID\":\""
                + job
                + "\",\"JOBINDEX\":\"0\",\"STAT\":\""
                + (past == generation && running ? "RUN" : "DONE")
                + "\",\"USER\":\""
                + owner(job)
                + "\",\"QUEUE\":\"normal\",\"EXEC_HOST\":\""
                + hosts
                + "\",\"OUTPUT_FILE\":\"%J.out\",\"ERROR_FILE\":\"%J.err\",\"EXEC_CWD\":\"/home/"
                + owner(job)
                + "/run\",\"JOB_NAME\":\"solver\"}");
      }
    }
    return json.toString();
  }
}
