package io.bhealth.report;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Epoch;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Moment;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.poller.Evaluator;
import io.bhealth.poller.SampleFiler;
import io.bhealth.store.Facts;
import io.bhealth.store.JobRow;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.OpenRun;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Fills the store of a configuration for {@code examples/benchmark-queries}: 10,000 hosts of 8
 * ports, job 1 ended and job 2 running on 1,000 of them, and array 3 of 5,000 elements. The
 * property {@code hosts} makes it smaller.
 */
public final class BigStore {
  private static final int HOSTS = Integer.getInteger("hosts", 10_000);
  private static final int JOB_HOSTS = 1_000;
  private static final int ELEMENTS = 5_000;
  private static final Caller ROOT = new Caller("root", true);

  /** Those of an mlx5 port, which come first in the catalogue. */
  private static final List<Counter> COUNTERS =
      Counter.catalogue().stream()
          .takeWhile(counter -> !counter.name().equals("tx_bytes"))
          .toList();

  private final Instant boot = Instant.now().minus(Duration.ofMinutes(60));
  private final Epoch epoch = new Epoch("state", 1, minute(0));

  private BigStore() {}

  public static void main(String[] arguments) throws ConfigException {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    BigStore cluster = new BigStore();
    SampleFiler filer = new SampleFiler(config.links());
    try (Store store = Store.openAndMigrate(config.store())) {
      store.update(
          tables -> {
            for (int host = 1; host <= HOSTS; host++) {
              cluster
                  .records(host)
                  .forEach(sample -> filer.file(tables, sample, sample.at().time()));
              tables.hosts().setLsfStatus(name(host), "ok");
            }
            for (JobRow job : tables.jobs().inQuestion()) {
              tables.jobs().answer(job, inLsf(job.id()), Instant.now());
            }
            tables.facts().put(Facts.Fact.LSF_ANSWERED, Instant.now().toString());
          });
      Evaluator evaluator = new Evaluator(config, store, Clock.systemUTC());
      evaluator.adopt();
      evaluator.judgeJobs();
    }
  }

  private static LsfJob inLsf(JobId job) {
    IntStream hosts =
        job.index() == 0
            ? IntStream.rangeClosed(1, JOB_HOSTS)
            : IntStream.of(JOB_HOSTS + job.index());
    Map<String, Integer> slots = new LinkedHashMap<>();
    hosts.forEach(host -> slots.put(name(host), 1));
    return new LsfJob(job, "alice", "normal", null, job.id() == 2 ? "RUN" : "DONE", slots);
  }

  private List<Sample> records(int host) {
    List<Sample> records = new ArrayList<>();
    if (host > JOB_HOSTS + ELEMENTS) {
      return List.of(sample(host, 1, 60, List.of(), null));
    }
    RunRef ended =
        new RunRef(host <= JOB_HOSTS ? new JobId(1, 0) : new JobId(3, host - JOB_HOSTS), ROOT, 1);
    RunWindow window =
        OpenRun.start(ended, minute(10), ports(host, 10)).windowTo(minute(40), ports(host, 40));
    records.add(sample(host, 1, 10, List.of(ended), new RunEvent.Started(ended)));
    records.add(sample(host, 2, 40, List.of(), new RunEvent.Ended(ended, window)));
    if (host <= JOB_HOSTS) {
      RunRef running = new RunRef(new JobId(2, 0), ROOT, 3);
      records.add(sample(host, 3, 45, List.of(running), new RunEvent.Started(running)));
      records.add(sample(host, 4, 60, List.of(running), null));
    }
    return records;
  }

  private Sample sample(int host, int sequence, int minute, List<RunRef> open, RunEvent event) {
    return new Sample(
        name(host),
        epoch,
        sequence,
        minute(minute),
        null,
        ports(host, minute),
        List.of(),
        open,
        event);
  }

  /** One host in a hundred has a port that counts ten symbol errors a minute. */
  private static List<PortSample> ports(int host, int minute) {
    List<PortSample> ports = new ArrayList<>();
    for (int adapter = 0; adapter < 8; adapter++) {
      Map<String, Count> odometer = new TreeMap<>();
      for (Counter counter : COUNTERS) {
        long perMinute =
            counter.role() == Counter.Role.TRAFFIC ? 300_000_000_000L + host * 7919L + adapter : 0;
        if (counter.name().equals("symbol_error") && host % 100 == 0 && adapter == 3) {
          perMinute = 10;
        }
        odometer.put(counter.name(), new Count(perMinute * minute, 0, Count.Status.LIVE));
      }
      PortStatus status =
          new PortStatus(
              new PortName("mlx5_" + adapter, 1),
              "0xa088c203%06x%02x".formatted(host, adapter),
              "0000:1" + adapter + ":00.0",
              true,
              ScriptedHost.FULL,
              new Pcie(16, 32),
              null,
              null);
      ports.add(new PortSample(status, odometer));
    }
    return ports;
  }

  private static String name(int host) {
    return "n%05d".formatted(host);
  }

  private Moment minute(int minute) {
    return new Moment("boot", Duration.ofMinutes(minute), boot.plus(Duration.ofMinutes(minute)));
  }
}
