package io.bhealth.host;

import io.bhealth.exec.Outcome;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimPort;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * A random life of one port: errors, jobs, resets, wraps, outages and killed hooks. It keeps the
 * truth.
 */
final class Schedule {
  static final List<String> COUNTERS =
      List.of("symbol_error", "link_error_recovery", "local_ack_timeout_err");

  // A reset that leaves every counter at or above its last reading cannot be seen by anyone, so
  // foreign resets come only while this counter can give them away.
  private static final String TELLTALE = "VL15_dropped";

  private record Run(long job, Moment start, Moment end) {}

  private final TestHost host;
  private final SimPort port;
  private final Random random;
  private final Map<String, Long> truth = new HashMap<>();
  private final Map<Moment, Map<String, Long>> truthAt = new HashMap<>();
  private final Map<Long, Moment> open = new HashMap<>();
  private final List<Run> closed = new ArrayList<>();
  private final Map<Moment, Moment> startByEnd = new HashMap<>();
  private final List<Moment> killedResets = new ArrayList<>();
  private boolean telltaleWasRead;
  private boolean unseenForeignReset;

  Schedule(TestHost host, Random random) throws IOException {
    this.host = host;
    this.port = host.sim.port(0);
    this.random = random;
    host.configure(
        "deadline: 50s, reset: " + pick(List.of("job-start", "job-start", "near-limit", "never")),
        "");
    port.raise("symbol_error", random.nextInt(70_000))
        .raise("local_ack_timeout_err", (1L << 32) - 1 - random.nextInt(600));
    COUNTERS.forEach(counter -> truth.put(counter, 0L));
  }

  void play(int steps) throws IOException {
    sample(new Occasion.Report(), false);
    for (int step = 0; step < steps; step++) {
      JobId job = new JobId(1 + random.nextInt(4), 0);
      boolean killed = random.nextInt(4) == 0;
      switch (random.nextInt(10)) {
        case 0, 1 -> sample(new Occasion.JobStart(job, TestHost.ROOT), killed);
        case 2, 3 -> sample(new Occasion.JobEnd(job, TestHost.ROOT), killed);
        case 4 -> sample(new Occasion.Timer(), false);
        case 5 -> foreignReset();
        default -> raise(pick(COUNTERS), 1 + random.nextInt(150));
      }
    }
    sample(new Occasion.Report(), false);
  }

  List<Sample> records() throws IOException {
    host.take(new Occasion.Timer());
    return host.records();
  }

  long trueRise(String counter, Moment from, Moment to) {
    return truthAt.get(to).get(counter) - truthAt.get(from).get(counter);
  }

  List<Long> runningThroughout(Moment from, Moment to) {
    return Stream.concat(
            closed.stream(),
            open.entrySet().stream().map(run -> new Run(run.getKey(), run.getValue(), to)))
        .filter(run -> !from.since(run.start()).isNegative() && !run.end().since(to).isNegative())
        .map(Run::job)
        .toList();
  }

  Moment startOfRunEndedAt(Moment end) {
    return startByEnd.get(end);
  }

  boolean resetWasKilled(Moment from, Moment to) {
    return killedResets.stream()
        .anyMatch(at -> at.time().isAfter(from.time()) && at.time().isBefore(to.time()));
  }

  private void raise(String counter, long amount) {
    port.raise(counter, amount);
    truth.merge(counter, amount, Long::sum);
  }

  private void foreignReset() {
    if (telltaleWasRead) {
      port.foreignReset();
      unseenForeignReset = true;
    }
  }

  private void sample(Occasion occasion, boolean killed) throws IOException {
    host.sim.advance(Duration.ofSeconds(1 + random.nextInt(90)));
    if (!unseenForeignReset && port.read(TELLTALE) == 0) {
      port.raise(TELLTALE, 1);
    }
    Moment now = new Proc(host.file("proc")).now();
    truthAt.put(now, Map.copyOf(truth));
    boolean resetWorks = random.nextInt(4) > 0;
    host.perfquery =
        command -> {
          Outcome outcome = resetWorks ? host.reset(command) : new Outcome.Failed("no answer");
          if (killed) {
            throw new IllegalStateException("killed");
          }
          return outcome;
        };
    boolean outage = killed || random.nextInt(5) == 0;
    if (outage) {
      host.unmountSpool();
    }
    try {
      byte[] stateBefore = killed ? Files.readAllBytes(host.file("state/state.json")) : null;
      Sample sample = host.take(occasion).sample();
      if (killed && killDuringCommit(sample, stateBefore)) {
        return;
      }
      noteRun(occasion, now);
    } catch (CompletionException duringReset) {
      killedResets.add(now);
    } finally {
      if (outage) {
        host.mountSpool();
      }
    }
    telltaleWasRead = port.read(TELLTALE) > 0;
    unseenForeignReset = false;
  }

  /** Leaves the files as a kill just before or after the state's save would. True for before. */
  private boolean killDuringCommit(Sample sample, byte[] stateBefore) throws IOException {
    Path record = host.file("state/outbox/" + Spool.fileName(sample));
    Files.move(record, Path.of(record + ".staged"));
    boolean beforeSave = random.nextBoolean();
    if (beforeSave) {
      Files.write(host.file("state/state.json"), stateBefore);
    }
    return beforeSave;
  }

  private void noteRun(Occasion occasion, Moment now) {
    if (occasion instanceof Occasion.JobStart start) {
      close(start.job().id(), now);
      open.put(start.job().id(), now);
    } else if (occasion instanceof Occasion.JobEnd end) {
      startByEnd.put(now, close(end.job().id(), now));
    }
  }

  private Moment close(long job, Moment now) {
    Moment start = open.remove(job);
    if (start != null) {
      closed.add(new Run(job, start, now));
    }
    return start;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
