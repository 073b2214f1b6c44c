package io.bhealth.hook;

import io.bhealth.agent.AgentClient;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.host.AgentMark;
import io.bhealth.host.Deadline;
import io.bhealth.host.HookAnswer;
import io.bhealth.host.HookSettings;
import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.metrics.HostExporter;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * One run of a hook, or of the timer's sample. Its exit statuses are for the launcher, never for
 * LSF.
 */
record Hook(
    HookEnvironment environment, Watchdog watchdog, Consumer<String> output, Consumer<String> log) {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int MISCONFIGURED = 2;
  static final int NOT_PRIVILEGED = 77;

  /** Has the launcher let the next hook in, which must not wait for this one's delivery. */
  private static final String TURN_OVER = "bhealth-turn-over";

  int run(String stage, Path configFile) {
    try {
      Config config = ConfigFile.readLeniently(configFile, log);
      watchdog.limit(ownShare(config.host().deadline()));
      Privilege privilege = new Privilege(config.host().stateDir());
      if (!privilege.isHeld()) {
        return unprivileged(stage, config, privilege);
      }
      HookSettings.note(configFile, config.host());
      if (awaitsUpgrade(config)) {
        return stage.equals("sample") || askAgent(stage, config) ? DONE : FAILED;
      }
      // Most samples run no command, and so need not load the runner.
      Runner runner = command -> ProcessRunner.sparing().run(command);
      Sampler sampler = new Sampler(config, runner, log);
      if (stage.equals("sample")) {
        betweenHooks(config, sampler);
      } else {
        forJobs(
            environment.hook(stage, privilege),
            new WaitingHooks(
                HookSettings.queue(configFile, config.host()),
                config.host().deadline().dividedBy(2),
                privilege,
                Instant.now()),
            config,
            sampler);
      }
      return DONE;
    } catch (ConfigException e) {
      e.mistakes().forEach(log);
      return MISCONFIGURED;
    } catch (IOException e) {
      log.accept(FileProblems.describe(e));
      return FAILED;
    }
  }

  private void forJobs(Occasion.Hook own, WaitingHooks others, Config config, Sampler sampler)
      throws IOException {
    List<Occasion.Hook> hooks = new ArrayList<>(List.of(own));
    hooks.addAll(others.hooks());
    List<Sampled> recorded = sampler.record(hooks, deadline());
    for (int place = 1; place < hooks.size(); place++) {
      others.answer(place - 1, HookAnswer.refusal(hooks.get(place), recorded.get(place), config));
    }
    output.accept(TURN_OVER);
    HookAnswer.refusal(own, recorded.get(0), config).forEach(output);
    sampler.deliver(recorded, deadline());
  }

  /** The scripts find the agent by what it noted for them. Where it could not, this does. */
  private int unprivileged(String stage, Config config, Privilege privilege) {
    if (environment.request() != null
        && Files.exists(config.host().agentSocket())
        && askAgent(stage, config)) {
      return DONE;
    }
    log.accept(privilege.refusal());
    return NOT_PRIVILEGED;
  }

  /** An agent of an earlier release would take the state that this one writes for damaged. */
  private static boolean awaitsUpgrade(Config config) throws IOException {
    Path socket = config.host().agentSocket();
    return Files.exists(socket)
        && Sampler.hasEarlierFormat(config.host().stateDir())
        && new AgentClient(socket).isThere();
  }

  private boolean askAgent(String stage, Config config) {
    String request =
        Objects.requireNonNullElse(
            environment.request(), Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      new AgentClient(config.host().agentSocket())
          .hook(stage, environment.job(), request, deadline().left())
          .forEach(output);
      return true;
    } catch (IOException e) {
      log.accept(FileProblems.describe(e));
      return false;
    }
  }

  /** The programs' time is their own, and each sample and the export have a whole deadline. */
  private void betweenHooks(Config config, Sampler sampler) throws IOException {
    Duration share = ownShare(config.host().deadline());
    Duration withPrograms = Programs.LONGEST.plus(share);
    watchdog.allow(withPrograms);
    sampler
        .programs()
        .sample(
            new AgentMark(config.host()).removeIfStale(Instant.now())
                ? new Occasion.Report()
                : new Occasion.Timer(),
            (occasion, round) -> {
              watchdog.allow(share);
              Sampled sampled = sampler.sample(occasion, round, deadline());
              watchdog.allow(withPrograms);
              return sampled;
            });
    if (config.metrics().hasOutput()) {
      watchdog.allow(share);
      new HostExporter(config, log).export(deadline().left());
    }
  }

  /** A sample gives up before the watchdog does, so that it can say why. */
  private Deadline deadline() {
    return Deadline.after(watchdog.left().multipliedBy(9).dividedBy(10));
  }

  /** The rest of a deadline is for sudo, the scripts and the JVM's start. */
  static Duration ownShare(Duration deadline) {
    return deadline.multipliedBy(3).dividedBy(4);
  }
}
