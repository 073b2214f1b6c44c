package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.exec.Workers;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/** Saves a sample's state together with its records. */
final class Recorder {
  private final StateDirectory directory;
  private final Outbox outbox;
  private final SiteKey key;
  private final Consumer<String> warnings;

  Recorder(Config config, StateDirectory directory, Consumer<String> warnings) throws IOException {
    this.directory = directory;
    this.outbox = new Outbox(directory.outbox(), config.host().maxOutbox());
    this.key = SiteKey.read(config.keyFile());
    this.warnings = warnings;
  }

  /** Finishes, or undoes, the commit of a sample that was killed. */
  void recover(HostState state) throws IOException {
    outbox.recover(Spool.fileName(state.sample(List.of(), List.of(), null)));
  }

  void commit(HostState state, List<Sample> records) throws IOException {
    // The records are sealed while the disk takes the state. Neither may outlast the lock.
    FutureTask<StateDirectory.Saved> drafting = new FutureTask<>(() -> directory.draft(state));
    Workers.start(drafting);
    List<String> names = new ArrayList<>();
    StateDirectory.Saved drafted;
    try {
      for (Sample record : records) {
        names.add(Spool.fileName(record));
        outbox.stage(Spool.fileName(record), Spool.seal(key, record));
      }
    } finally {
      drafted = Workers.await(drafting);
    }
    directory.replaceWith(drafted);
    for (String name : names) {
      outbox.release(name);
    }
    int dropped = outbox.trim(names);
    if (dropped > 0) {
      warnings.accept("the outbox is full: dropped the oldest " + Words.count(dropped, "record"));
    }
  }
}
