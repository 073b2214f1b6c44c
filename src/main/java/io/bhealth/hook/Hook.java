package io.bhealth.hook;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.host.Deadline;
import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.metrics.HostExporter;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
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

  /** Starts the one line that makes pre-exec refuse a job. The exit code follows. */
  private static final String REFUSE = "bhealth-refuse ";

  int run(String stage, Path configFile) {
    try {
      Config config = ConfigFile.readLeniently(configFile, log);
      watchdog.limit(ownShare(config.host().deadline()));
      Privilege privilege = new Privilege(config.host().stateDir());
      if (!privilege.isHeld()) {
        log.accept(privilege.refusal());
        return NOT_PRIVILEGED;
      }
      Occasion occasion = occasion(stage, privilege);
      // Most samples run no command, and so need not load the runner.
      Runner runner = command -> ProcessRunner.sparing().run(command);
      Sampler sampler = new Sampler(config, runner, log);
      if (occasion instanceof Occasion.Timer) {
        betweenHooks(config, sampler);
        return DONE;
      }
      Optional<String> refusal = sampler.sample(occasion, deadline()).refusal();
      if (refusal.isPresent()) {
        output.accept(REFUSE + config.gateExitCode());
        log.accept("refused job " + environment.job() + ": " + refusal.get());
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

  /** The programs' time is their own, and each sample and the export have a whole deadline. */
  private void betweenHooks(Config config, Sampler sampler) throws IOException {
    Duration share = ownShare(config.host().deadline());
    Duration withPrograms = Programs.LONGEST.plus(share);
    watchdog.allow(withPrograms);
    sampler
        .programs()
        .sample(
            new Occasion.Timer(),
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

  private Occasion occasion(String stage, Privilege privilege) throws IOException {
    return switch (stage) {
      case "pre" ->
          new Occasion.JobStart(
              environment.job(), environment.caller(privilege), environment.request());
      case "post" ->
          new Occasion.JobEnd(
              environment.job(), environment.caller(privilege), environment.request());
      default -> new Occasion.Timer();
    };
  }
}
