package io.bhealth.faults;

import static java.util.Objects.requireNonNull;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Runs one host's hooks, samples and agent among rising counters, and kills them. */
final class HostKiller {
  /** About how many times a sample changes a file in its state directory. */
  private static final int CHANGES = 10;

  private static final String GAVE_UP = "gave up at host.deadline";

  final SimHost host;
  final Ledger ledger;
  private final Random random;
  private final Score score;
  private final Path state;
  private long job;
  private boolean running;
  private boolean settled;
  private boolean faulty;

  HostKiller(SimHost host, long firstJob, long seed, Score score) {
    this.host = host;
    this.ledger = new Ledger(host);
    this.random = new Random(seed);
    this.score = score;
    this.state = host.directory().resolve("state");
    this.job = firstJob;
  }

  /**
   * A sample that is left alone. It is forced, since a harmless rise would wait for a heartbeat.
   */
  void sample() {
    sampleOn(host);
    settled = true;
  }

  /** On a busy machine a JVM can reach the default deadline before it has read a longer one. */
  static void sampleOn(SimHost host) {
    Ran ran = host.bhealth("sample", "--force");
    for (int again = 0; again < 5 && ran.stderr().contains(GAVE_UP); again++) {
      ran = host.bhealth("sample", "--force");
    }
    ran.ok();
  }

  /** Clears up after the last kill, if any. */
  void settle() {
    if (!settled) {
      sample();
    }
  }

  /** Only a faulty host may refuse a job. */
  void setFaulty(boolean faulty) {
    this.faulty = faulty;
  }

  /** Tries until a kill lands: a process may end before the signal comes. */
  void killHook() throws Exception {
    for (int attempt = 0; attempt < 100; attempt++) {
      work();
      boolean timer = random.nextInt(5) == 0;
      boolean landed;
      try (Tripwire wire = wire();
          Victim hook = timer ? start("hook", Map.of(), "bin/bhealth", "sample") : nextHook()) {
        Optional<ProcessHandle> jvm = hook.jvm();
        if (jvm.isPresent() && trip(wire, hook)) {
          jvm.get().destroyForcibly();
        }
        int exit = hook.exit();
        boolean gaveUp = hook.said().contains(GAVE_UP);
        landed = !gaveUp && (timer ? exit == 128 + 9 : hook.said().contains("measured nothing"));
        settled = !landed && !gaveUp;
        if (!timer) {
          ended(hook, exit, settled);
        }
      }
      if (landed) {
        score.add("kills", 1);
        score.add(timer ? "kills of sample" : "kills of a hook", 1);
        score.add("kills of a hook or sample that left " + leftovers(), 1);
        return;
      }
      score.add("signals that came too late, and are not counted", 1);
    }
    throw new IllegalStateException("no kill lands on " + host.name());
  }

  /** The hook must then get its record by the one-shot path, and only one. */
  void killAgent() throws Exception {
    try (Victim agent = start("agent", Map.of(), "bin/bhealth", "agent")) {
      Wait.until("the agent", () -> agent.said().contains("listening on"));
      ProcessHandle jvm = agent.jvm().orElseThrow();
      work();
      try (Tripwire wire = wire();
          Victim hook = nextHook()) {
        trip(wire, hook);
        jvm.destroyForcibly();
        score.expectEqual("the killed agent's exit code", agent.exit(), 128 + 9);
        int exit = hook.exit();
        ended(hook, exit, !hook.said().contains(GAVE_UP));
        score.add("kills", 1);
        score.add("kills of the agent", 1);
        score.add(
            "kills of the agent with a hook waiting", hook.said().contains("without the") ? 1 : 0);
      }
    }
    // The agent's own sample may have been in mid-reset.
    settled = false;
  }

  private void work() {
    host.advance(Duration.ofSeconds(5), 0.4);
    // None of these can close a host. No reset touches the first.
    ledger.raise(0, "local_ack_timeout_err", 1 + random.nextInt(9));
    ledger.raiseAcrossAReset(0, "port_rcv_remote_physical_errors", 1 + random.nextInt(9));
    if (settled) {
      ledger.raise(0, "port_xmit_discards", 1 + random.nextInt(9));
    }
  }

  private Tripwire wire() throws IOException {
    return new Tripwire(state, state.resolve("outbox"));
  }

  private boolean trip(Tripwire wire, Victim hook) throws InterruptedException {
    Predicate<String> change = Tripwire.nth(1 + random.nextInt(CHANGES), name -> true);
    long pause = random.nextBoolean() ? 0 : random.nextInt(3_000_000);
    boolean tripped = wire.await(change, hook::isAlive);
    LockSupport.parkNanos(pause);
    return tripped;
  }

  private Victim nextHook() throws IOException {
    running = !running;
    job += running ? 1 : 0;
    return start(
        "hook",
        Map.of("LSB_JOBID", Long.toString(job), "LSB_JOBINDEX", "0"),
        running ? "lsf-hooks/pre-exec" : "lsf-hooks/post-exec");
  }

  private void ended(Victim hook, int exit, boolean measured) throws IOException {
    score.expect(
        exit == 0 || (exit == 1 && running && faulty),
        host.name() + "'s hook exited " + exit + ": " + hook.said());
    // The post-exec of a refused job ends nothing, and the gate may have refused before a kill.
    if (measured && (running || !faulty)) {
      ledger.owe(running, job);
    }
    if (running && faulty) {
      running = exit == 0 && measured;
    }
  }

  private Victim start(
      String log, Map<String, String> environment, String program, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(SimCluster.BUILT.resolve(program).toString()));
    command.addAll(List.of("--config", host.configFile().toString()));
    command.addAll(List.of(arguments));
    return new Victim(command, environment, host.directory().resolve(log + ".log"));
  }

  private String leftovers() {
    List<String> outbox = List.of(requireNonNull(state.resolve("outbox").toFile().list()));
    if (Files.exists(state.resolve("state.json.new"))) {
      return "a half-saved state";
    }
    if (outbox.stream().anyMatch(name -> name.endsWith(".staged"))) {
      return "a staged record";
    }
    return outbox.isEmpty() ? "an empty outbox" : "a record to deliver";
  }
}
