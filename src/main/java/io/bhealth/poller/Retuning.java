package io.bhealth.poller;

import io.bhealth.config.TuningConfig;
import io.bhealth.congestion.tuning.Change;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.ib.OpensmFile;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a recorded intent: the file, then the reload, then the record. Wherever that is cut
 * short, the file tells how far it got.
 */
final class Retuning {
  private final TuningConfig config;
  private final OpensmFile file;
  private final Store store;
  private final Runner runner;
  private final Clock clock;

  Retuning(TuningConfig config, Store store, Runner runner, Clock clock) {
    this.config = config;
    this.file = new OpensmFile(config.opensmConf());
    this.store = store;
    this.runner = runner;
    this.clock = clock;
  }

  /** Returns the problem, if it failed. */
  Optional<String> carryOut(Change intent, OpensmOptions asRead) throws IOException {
    try {
      store.confirmLead();
      file.replace(asRead, asRead.with(intent.after()));
    } catch (IOException e) {
      if (!file.read().has(intent.after())) {
        return settle(intent, "cannot rewrite " + file.path() + ": " + FileProblems.describe(e));
      }
    }
    return load(intent);
  }

  /** Ends a change that a crash cut short. */
  Optional<String> recover(Change intent) throws IOException {
    OpensmOptions options = file.read();
    if (options.has(intent.after())) {
      return load(intent);
    }
    // The crash may have come between putting the old values back and loading them.
    String reloaded =
        options.has(intent.before()) ? reload().map(problem -> "; " + problem).orElse("") : "";
    return settle(intent, "it was cut short" + reloaded);
  }

  private Optional<String> load(Change intent) throws IOException {
    Optional<String> problem = reload();
    if (problem.isEmpty()) {
      return settle(intent, null);
    }
    // Left in the file, the values would take effect unrecorded at OpenSM's next heavy sweep.
    OpensmOptions options = file.read();
    if (!options.has(intent.after())) {
      return settle(intent, problem.get() + "; the file was edited meanwhile, and is left alone");
    }
    store.confirmLead();
    file.replace(options, options.with(intent.before()));
    // A command that failed or hung may still have signalled OpenSM.
    boolean loaded = reload().isEmpty();
    return settle(
        intent,
        problem.get()
            + "; the file has its earlier values again"
            + (loaded ? "" : ", which OpenSM reads at its next heavy sweep"));
  }

  private Optional<String> reload() {
    Outcome outcome = runner.run(Command.of(config.reloadCommand(), config.reloadTimeout()));
    // A script may quote the file.
    String said = outcome.describe().replaceFirst("(?is)(_key)\\b.*", "$1 (hidden)");
    return outcome.succeeded()
        ? Optional.empty()
        : Optional.of("congestion.reload_command failed: " + Words.printable(said));
  }

  private Optional<String> settle(Change intent, @Nullable String problem) {
    store.update(tables -> tables.tuningChanges().settle(intent, clock.instant(), problem));
    return Optional.ofNullable(problem);
  }
}
