package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Words;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An OpenSM on this host, whose file this process may write. OpenSM acknowledges no reload, so one
 * counts only if the daemon woke, the file was read, and the daemon is still there.
 */
final class LocalOpensm implements Opensm {
  private static final Duration GLANCE = Duration.ofMillis(20);

  /** How long the daemon must outlive its reading of the file. */
  private static final Duration SURVIVAL = Duration.ofMillis(500);

  private static final Failure ENDED =
      new Failure("OpenSM or its launcher ended during the reload: see that it is running", true);

  private final OpensmHost host;
  private final OpensmFile file;
  private final Reload reload;
  private final Duration timeout;
  private final Runner runner;
  private final Runnable beforeWriting;

  LocalOpensm(
      OpensmHost host,
      OpensmFile file,
      Reload reload,
      Duration timeout,
      Runner runner,
      Runnable beforeWriting) {
    this.host = host;
    this.file = file;
    this.reload = reload;
    this.timeout = timeout;
    this.runner = runner;
    this.beforeWriting = beforeWriting;
  }

  @Override
  public OpensmOptions read() throws IOException {
    return file.read();
  }

  @Override
  public Optional<String> obstacle() throws IOException {
    return obstacle(host.daemonsWith(file.path()), !host.isMountedNoatime(file.path()));
  }

  private Optional<String> obstacle(List<OpensmProcess> daemons, boolean showsReads)
      throws IOException {
    if (daemons.isEmpty()) {
      return Optional.of(host.whyNoDaemon(file.path()));
    }
    return showsReads || reload instanceof Reload.Direct
        ? reload.obstacle(daemons)
        : Optional.of(
            "a reload cannot be confirmed, as the file system of "
                + file.path()
                + " keeps no access times; use libexec/bhealth-opensm (docs/tuning.md)");
  }

  @Override
  public Optional<Failure> change(Map<String, Integer> before, Map<String, Integer> after)
      throws IOException {
    List<OpensmProcess> daemons = host.daemonsWith(file.path());
    OpensmOptions options = file.read();
    if (!options.has(before) && !options.has(after)) {
      return Optional.of(
          Failure.of(options.differences(before) + ", so " + file.path() + " is left alone"));
    }
    boolean showsReads;
    Optional<Failure> failure;
    try {
      showsReads = file.showsReads();
      failure = obstacle(daemons, showsReads).map(Failure::of);
      if (!options.has(after)) {
        if (failure.isPresent()) {
          return failure;
        }
        write(options, after);
      }
    } catch (IOException e) {
      if (file.read().has(after)) {
        throw e;
      }
      return Optional.of(
          Failure.of("cannot rewrite " + file.path() + ": " + FileProblems.describe(e)));
    }
    if (failure.isEmpty()) {
      failure = load(daemons, showsReads);
    }
    return failure.isEmpty() || before.equals(after)
        ? failure
        : Optional.of(undo(failure.get(), before, after, daemons));
  }

  private Optional<Failure> load(List<OpensmProcess> daemons, boolean showsReads)
      throws IOException {
    file.markUnread();
    Optional<String> problem = signal(daemons);
    if (problem.isEmpty() && showsReads && !awaitRead(daemons)) {
      problem = Optional.of("OpenSM did not reread its file in " + Words.duration(timeout));
    }
    return survive(daemons) ? problem.map(Failure::of) : Optional.of(ENDED);
  }

  private Optional<String> signal(List<OpensmProcess> daemons) {
    List<OpensmProcess> asleep = daemons.stream().flatMap(one -> one.now().stream()).toList();
    if (asleep.size() < daemons.size()) {
      return Optional.of("OpenSM ended before it was signalled");
    }
    Outcome outcome = runner.run(Command.of(reload.command(asleep), timeout));
    if (!outcome.succeeded()) {
      // A script may quote the file.
      String said = outcome.describe().replaceFirst("(?is)(_key)\\b.*", "$1 (hidden)");
      return Optional.of(reload.name() + " failed: " + Words.printable(said));
    }
    return asleep.stream()
        .filter(daemon -> reload instanceof Reload.ByCommand && !daemon.hasWoken())
        .findFirst()
        .map(daemon -> reload.name() + " did not signal OpenSM, process " + daemon.pid());
  }

  /** A sweep that is under way ends first. */
  private boolean awaitRead(List<OpensmProcess> daemons) throws IOException {
    for (long left = timeout.dividedBy(GLANCE); left > 0 && areIntact(daemons); left--) {
      if (file.wasRead()) {
        return true;
      }
      pause(GLANCE);
    }
    return false;
  }

  /** Left in the file, the values would take effect unrecorded at OpenSM's next heavy sweep. */
  private Failure undo(
      Failure failure,
      Map<String, Integer> before,
      Map<String, Integer> after,
      List<OpensmProcess> daemons)
      throws IOException {
    try {
      OpensmOptions options = file.read();
      if (!options.has(after)) {
        return failure.and("the file was edited meanwhile, and is left alone");
      }
      write(options, before);
    } catch (IOException | RuntimeException e) {
      // An unknown outcome is settled by another reload, which would end OpenSM again.
      if (failure.endedOpensm()) {
        return failure.and("the earlier values could not be put back: " + e.getMessage());
      }
      throw e;
    }
    String restored = "the file has its earlier values again";
    String later = restored + ", which OpenSM reads at its next heavy sweep";
    if (failure.endedOpensm() || daemons.isEmpty()) {
      return failure.and(later);
    }
    // A command that failed or hung may still have signalled OpenSM.
    if (signal(daemons).isEmpty()) {
      return (survive(daemons) ? failure : ENDED).and(restored);
    }
    return (areIntact(daemons) ? failure : ENDED).and(later);
  }

  private void write(OpensmOptions asRead, Map<String, Integer> values) throws IOException {
    beforeWriting.run();
    file.replace(asRead, asRead.with(values));
  }

  /** When a unit's main process ends, systemd stops the rest, which takes OpenSM some seconds. */
  private static boolean areIntact(List<OpensmProcess> daemons) {
    return daemons.stream()
        .allMatch(
            daemon -> daemon.now().filter(now -> now.parent() == daemon.parent()).isPresent());
  }

  private static boolean survive(List<OpensmProcess> daemons) throws InterruptedIOException {
    if (areIntact(daemons)) {
      pause(SURVIVAL);
    }
    return areIntact(daemons);
  }

  private static void pause(Duration length) throws InterruptedIOException {
    try {
      Thread.sleep(length.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for OpenSM");
    }
  }
}
