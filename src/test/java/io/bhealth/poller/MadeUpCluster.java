package io.bhealth.poller;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.BestSeen;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Expectation;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A large cluster for the benchmarks: its records are made directly, and LSF answers from memory.
 */
interface MadeUpCluster extends Runner {
  /** Those of an mlx5 port, which come first in the catalogue. */
  List<Counter> COUNTERS =
      Counter.catalogue().stream()
          .takeWhile(counter -> !counter.name().equals("tx_bytes"))
          .toList();

  /** A job as {@code bjobs} lists it, on so many hosts in a row. */
  record Listed(long id, boolean running, int firstHost, int width) {}

  /** Moves the clock on, and gives the records made meanwhile. */
  Stream<Sample> nextTurn();

  Stream<String> hosts();

  /** Those that run, or ended in the last hour. */
  Stream<Listed> jobs();

  @Override
  default Outcome run(Command command) {
    String answer =
        switch (Path.of(command.arguments().get(0)).getFileName().toString()) {
          case "lsid" ->
              "IBM Spectrum LSF Standard 10.1.0.15\nMy cluster name is big\nMy master name is m1\n";
          case "bhosts" ->
              hosts()
                  .map(host -> host + " ok - 64 0 0 0 0 0\n")
                  .collect(
                      Collectors.joining(
                          "", "HOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n", ""));
          case "bjobs" ->
              jobs()
                  .map(MadeUpCluster::json)
                  .collect(Collectors.joining(",\n", "{\"COMMAND\":\"bjobs\",\"RECORDS\":[", "]}"));
          case "bhist" -> "No matching job found\n";
          default -> throw new AssertionError("unexpected: " + command.arguments());
        };
    return new Outcome.Exited(0, answer, "");
  }

  static String name(int host) {
    return "n" + Integer.toString(100_000 + host).substring(1);
  }

  static String owner(long job) {
    return "user" + job % 300;
  }

  static Moment moment(int host, Instant booted, Instant time) {
    SplittableRandom random = new SplittableRandom(booted.getEpochSecond() - host);
    return new Moment(
        new UUID(random.nextLong(), random.nextLong()).toString(),
        Duration.between(booted, time),
        time);
  }

  /**
   * Eight compute ports, then up to two slower ones and an Ethernet function. Every traffic and
   * wait counter has digits of its own, as on real ports, which limits packing.
   *
   * @param errors the totals of the fourth port
   */
  static List<PortSample> ports(int host, int count, Moment at, Map<String, Long> errors) {
    SplittableRandom random = new SplittableRandom(host);
    long seconds = at.uptime().toSeconds();
    List<PortSample> ports = new ArrayList<>();
    for (int adapter = 0; adapter < count; adapter++) {
      Map<String, Count> odometer = new TreeMap<>();
      for (Counter counter : COUNTERS) {
        long total =
            switch (counter.role()) {
              case TRAFFIC ->
                  seconds
                      * random.nextLong(2_000_000_000L, 6_000_000_000L)
                      / (counter.name().endsWith("data") ? 1 : 997);
              case WAIT -> seconds * random.nextLong(100, 1000);
              default -> adapter == 3 ? errors.getOrDefault(counter.name(), 0L) : 0;
            };
        odometer.put(counter.name(), new Count(total, 0, Count.Status.LIVE));
      }
      Pcie pcie = new Pcie(16, 32);
      double rate = adapter < 8 ? 400 : adapter < 10 ? 200 : 100;
      ports.add(
          new PortSample(
              new PortStatus(
                  new PortName("mlx5_" + adapter, 1),
                  "0xa088c20300" + Integer.toHexString(0x100000 + host * 64 + adapter * 4),
                  "0000:1" + Integer.toHexString(adapter) + ":00.0",
                  adapter < 10,
                  new Link(LinkState.ACTIVE, rate, 4),
                  pcie,
                  new BestSeen(rate, 4, pcie),
                  new Expectation(Expectation.Source.HISTORY, rate, 4)),
              odometer));
    }
    return ports;
  }

  private static String json(Listed job) {
    String hosts =
        IntStream.range(job.firstHost, job.firstHost + job.width)
            .mapToObj(each -> "64*" + name(each))
            .collect(Collectors.joining(":"));
    return "{\"JOBID\":\""
        + job.id
        + "\",\"JOBINDEX\":\"0\",\"STAT\":\""
        + (job.running ? "RUN" : "DONE")
        + "\",\"USER\":\""
        + owner(job.id)
        + "\",\"QUEUE\":\"normal\",\"EXEC_HOST\":\""
        + hosts
        + "\",\"OUTPUT_FILE\":\"%J.out\",\"ERROR_FILE\":\"%J.err\",\"EXEC_CWD\":\"/home/"
        + owner(job.id)
        + "/run\",\"JOB_NAME\":\"solver\"}";
  }
}
