package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.exec.Timebox;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Notice;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Saves a sample's state together with its record, and takes records to the spool. */
final class Recorder {
  private static final int MAX_FAILURES = 10;
  private static final int BACKLOG = 10;

  private final StateDirectory directory;
  private final Outbox outbox;
  private final Spool spool;
  private final Timebox calls;
  private final Consumer<String> warnings;

  Recorder(Config config, StateDirectory directory, Timebox calls, Consumer<String> warnings)
      throws IOException {
    this.directory = directory;
    this.outbox = new Outbox(directory.outbox(), config.host().maxOutbox());
    this.spool = new Spool(config.spoolDir(), SiteKey.read(config.keyFile()));
    this.calls = calls;
    this.warnings = warnings;
  }

  /** Finishes, or undoes, the commit of a sample that was killed. */
  void recover(HostState state) throws IOException {
    outbox.recover(Spool.fileName(state.sample(List.of(), List.of(), null)));
  }

  void commit(HostState state, Sample record) throws IOException {
    String name = Spool.fileName(record);
    outbox.stage(name, spool.seal(record));
    directory.save(state);
    outbox.release(name);
    int dropped = outbox.trim(name);
    if (dropped > 0) {
      warnings.accept("the outbox is full: dropped the oldest " + Words.count(dropped, "record"));
    }
  }

  /** Delivers one record ahead of any backlog, or else withdraws it. */
  boolean deliverOrWithdraw(Sample record, Deadline deadline) throws IOException {
    String name = Spool.fileName(record);
    try {
      return calls.call(deadline.share(0.5), () -> send(List.of(name), deadline));
    } catch (IOException e) {
      warnings.accept(FileProblems.describe(e));
      outbox.remove(name);
      return false;
    }
  }

  /** Delivers what there is time for. Returns whether the outbox is then empty. */
  boolean deliver(Deadline deadline) {
    List<String> waiting = outbox.waiting();
    try {
      // The newest has the link states that a host is closed by, so a backlog must not hold it up.
      if (waiting.size() > BACKLOG) {
        Collections.rotate(waiting, 1);
      }
      // A backlog goes in instalments, so that no job waits long for it.
      Deadline instalment = Deadline.after(deadline.share(0.5));
      return waiting.isEmpty() || calls.call(deadline.left(), () -> send(waiting, instalment));
    } catch (IOException e) {
      warnings.accept(
          FileProblems.describe(e)
              + "; the outbox holds "
              + Words.count(outbox.waiting().size(), "record"));
      return false;
    }
  }

  Optional<Notice> notice(Deadline deadline) {
    try {
      return calls.call(deadline.share(0.4), spool::readNotice);
    } catch (IOException e) {
      warnings.accept(FileProblems.describe(e));
      return Optional.empty();
    }
  }

  /** One record that the spool will not take, as when its name is occupied, holds up no other. */
  private boolean send(List<String> names, Deadline deadline) throws IOException {
    spool.requireAttended();
    List<IOException> failures = new ArrayList<>();
    int tried = 0;
    do {
      try {
        outbox.send(names.get(tried), spool);
      } catch (IOException e) {
        failures.add(e);
      }
      tried++;
    } while (tried < names.size() && failures.size() < MAX_FAILURES && !deadline.left().isZero());
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return tried == names.size();
  }
}
