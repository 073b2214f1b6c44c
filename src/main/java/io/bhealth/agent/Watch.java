package io.bhealth.agent;

import io.bhealth.config.Config;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Workers;
import io.bhealth.host.AgentMark;
import io.bhealth.host.Deadline;
import io.bhealth.host.HookAnswer;
import io.bhealth.host.Occasion;
import io.bhealth.host.ProgramSchedule;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.metrics.HostExporter;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Pulse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All the sampling under one reading of the configuration. For one thread. */
final class Watch {
  private final Config config;
  private final Consumer<String> log;
  private final List<String> warnings = new ArrayList<>();
  private final Sampler sampler;
  private final AtomicReference<Programs.@Nullable Round> told = new AtomicReference<>();
  private final AtomicBoolean probing = new AtomicBoolean();
  private final Sender sender;
  private final boolean samples;
  private final LinkWatch links;
  private final HostExporter exporter;
  private boolean sampleWorked = true;

  /** Not at once: an agent that keeps dying must not vouch for its host. */
  private Deadline nextPulse = Deadline.after(Duration.ofSeconds(5));

  private Set<String> logged = Set.of();
  private Deadline nextCounters = Deadline.after(Duration.ZERO);

  Watch(Config config, Runner runner, Consumer<String> log) {
    this.config = config;
    this.log = log;
    this.sampler = new Sampler(config, runner, warnings::add);
    sampler.setResident(true);
    this.sender = new Sender(sampler.courier(), log);
    this.samples = !config.isLoginNode();
    this.links = new LinkWatch(config.host().infinibandPath());
    this.exporter = new HostExporter(config, log);
  }

  Config config() {
    return config;
  }

  /** A login node only vouches for its users. */
  boolean samples() {
    return samples;
  }

  /**
   * Hooks wait for a spool that is the only way, but not for a poller, which has first to store.
   */
  List<Reply> answer(List<Occasion.Hook> hooks) {
    warnings.clear();
    try {
      Deadline deadline = deadline();
      List<Sampled> recorded = sampler.record(hooks, deadline);
      recorded.forEach(sampled -> links.follow(sampled.sample()));
      if (config.delivery().urls().isEmpty()) {
        sampler.deliver(recorded, deadline);
      } else {
        sender.wake(sampler.isUrgent(recorded));
      }
      List<Reply> replies = new ArrayList<>();
      for (int i = 0; i < hooks.size(); i++) {
        replies.add(
            Reply.sampled(HookAnswer.refusal(hooks.get(i), recorded.get(i), config), warnings));
      }
      return replies;
    } catch (IOException e) {
      return Collections.nCopies(hooks.size(), new Reply(500, FileProblems.describe(e)));
    }
  }

  /** Call every second. A host that cannot sample has stopped reporting, and sends none. */
  void pulseIfDue() {
    if (samples && sampleWorked && nextPulse.left().isZero()) {
      nextPulse = Deadline.after(Pulse.INTERVAL);
      new AgentMark(config.host()).touch();
      sender.pulse();
    }
  }

  /** Call every second. The sampler delivers only news and heartbeats. */
  void tick() throws InterruptedException {
    boolean changed = links.seesChange();
    // Ticks are a second apart, so the nearest one counts as on time.
    boolean due = nextCounters.left().toMillis() < 500;
    if (!changed && !due && told.get() == null) {
      return;
    }
    if (due) {
      nextCounters = Deadline.after(config.host().interval());
    }
    if (!sample() && changed) {
      links.forget();
    }
    if (changed || due) {
      startProgramsIfDue();
    }
    if (config.metrics().hasOutput()) {
      // No hook waits for a slow disk or resolver.
      Workers.start(exporter::export);
    }
  }

  /** Returns whether the sample was taken. */
  boolean sample() {
    warnings.clear();
    Programs.Round round = told.getAndSet(null);
    try {
      Sampled sampled =
          sampler.record(
              new Occasion.Timer(), round == null ? Programs.Round.NONE : round, deadline());
      links.follow(sampled.sample());
      sender.wake(sampler.isUrgent(List.of(sampled)));
      sampleWorked = true;
      return true;
    } catch (IOException e) {
      warnings.add(FileProblems.describe(e));
      sampleWorked = false;
      return false;
    } finally {
      if (round != null) {
        probing.set(false);
      }
      logNewWarnings();
    }
  }

  void close() {
    sender.close();
    sampler.setResident(false);
  }

  /** On another thread, since hooks wait for this one. The next tick takes in what they told. */
  private void startProgramsIfDue() {
    if (!probing.getAndSet(true)) {
      Workers.start(this::runPrograms);
    }
  }

  private void runPrograms() {
    Programs.Round round = Programs.Round.NONE;
    try {
      ProgramSchedule programs = sampler.programs();
      round = programs.read(programs.due());
    } catch (IOException e) {
      log.accept(FileProblems.describe(e));
    } finally {
      if (round.answers().isEmpty()) {
        probing.set(false);
      } else {
        told.set(round);
      }
    }
  }

  /** A lasting fault is logged once, not at every interval. */
  private void logNewWarnings() {
    warnings.stream().filter(warning -> !logged.contains(warning)).forEach(log);
    logged = Set.copyOf(warnings);
  }

  /** A hook waits for half of {@code host.deadline}, and keeps the rest for the one-shot path. */
  private Deadline deadline() {
    return Deadline.after(config.host().deadline().multipliedBy(2).dividedBy(5));
  }
}
