package io.bhealth.agent;

import io.bhealth.config.Config;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Workers;
import io.bhealth.host.Deadline;
import io.bhealth.host.Occasion;
import io.bhealth.host.ProgramSchedule;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.metrics.HostExporter;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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
  private final LinkWatch links;
  private final HostExporter exporter;
  private Set<String> logged = Set.of();
  private Deadline nextCounters = Deadline.after(Duration.ZERO);

  Watch(Config config, Runner runner, Consumer<String> log) {
    this.config = config;
    this.log = log;
    this.sampler = new Sampler(config, runner, warnings::add);
    sampler.setResident(true);
    this.links = new LinkWatch(config.host().infinibandPath());
    this.exporter = new HostExporter(config, log);
  }

  Config config() {
    return config;
  }

  Reply answer(Occasion.Hook hook) {
    warnings.clear();
    try {
      Sampled sampled = sampler.sample(hook, deadline());
      links.follow(sampled.sample());
      Optional<String> refusal = sampled.refusal();
      refusal.ifPresent(reason -> warnings.add(0, "refused job " + hook.job() + ": " + reason));
      return Reply.sampled(
          warnings,
          refusal.isPresent() ? OptionalInt.of(config.gateExitCode()) : OptionalInt.empty());
    } catch (IOException e) {
      return new Reply(500, FileProblems.describe(e));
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
      links.follow(
          sampler
              .sample(new Occasion.Timer(), round == null ? Programs.Round.NONE : round, deadline())
              .sample());
      return true;
    } catch (IOException e) {
      warnings.add(FileProblems.describe(e));
      return false;
    } finally {
      if (round != null) {
        probing.set(false);
      }
      logNewWarnings();
    }
  }

  void close() {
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
