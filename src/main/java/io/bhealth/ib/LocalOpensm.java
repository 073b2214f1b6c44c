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

  private final OpensmFile file;
  private final Reload reload;
  private final Duration timeout;
  private final Runner runner;
  private final Runnable beforeWriting;

  LocalOpensm(
      OpensmFile file, Reload reload, Duration timeout, Runner runner, Runnable beforeWriting) {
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
    return OpensmProcess.runningWith(file.path()).isEmpty()
        ? Optional.of(notRunning())
        : Optional.empty();
  }

  @Override
  public Optional<String> change(Map<String, Integer> before, Map<String, Integer> after)
      throws IOException {
    List<OpensmProcess> daemons = OpensmProcess.runningWith(file.path());
    OpensmOptions options = file.read();
    if (!options.has(before) && !options.has(after)) {
      return Optional.of(file.path() + " was edited meanwhile, and is left alone");
    }
    boolean showsReads;
    Optional<String> problem;
    try {
      showsReads = file.showsReads();
      problem = unconfirmable(daemons, showsReads);
      if (!options.has(after)) {
        if (problem.isPresent()) {
          return problem;
        }
        write(options, after);
      }
    } catch (IOException e) {
      if (file.read().has(after)) {
        throw e;
      }
      return Optional.of("cannot rewrite " + file.path() + ": " + FileProblems.describe(e));
    }
    if (problem.isEmpty()) {
      problem = load(daemons, showsReads);
    }
    return problem.isEmpty() || before.equals(after)
        ? problem
        : Optional.of(problem.get() + "; " + putBack(before, after, daemons));
  }

  private Optional<String> unconfirmable(List<OpensmProcess> daemons, boolean showsReads) {
    if (daemons.isEmpty()) {
      return Optional.of(notRunning());
    }
    return showsReads || reload instanceof Reload.Direct
        ? Optional.empty()
        : Optional.of(
            "a reload cannot be confirmed, as the file system of "
                + file.path()
                + " keeps no access times; use libexec/bhealth-opensm (docs/tuning.md)");
  }

  private Optional<String> load(List<OpensmProcess> daemons, boolean showsReads)
      throws IOException {
    file.markUnread();
    Optional<String> problem = signal(daemons);
    if (problem.isEmpty() && showsReads && !awaitRead(daemons)) {
      problem = Optional.of("OpenSM did not reread its file in " + Words.duration(timeout));
    }
    pause(SURVIVAL);
    return areIntact(daemons) ? problem : Optional.of(ENDED + ": see that it is running");
  }

  private Optional<String> signal(List<OpensmProcess> daemons) {
    List<OpensmProcess> asleep = daemons.stream().flatMap(one -> one.now().stream()).toList();
    if (asleep.size() < daemons.size()) {
      return Optional.of(notRunning());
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
  private String putBack(
      Map<String, Integer> before, Map<String, Integer> after, List<OpensmProcess> daemons)
      throws IOException {
    OpensmOptions options = file.read();
    if (!options.has(after)) {
      return "the file was edited meanwhile, and is left alone";
    }
    write(options, before);
    // A command that failed or hung may still have signalled OpenSM. One that did harm is not
    // rerun.
    boolean signalled = !daemons.isEmpty() && areIntact(daemons) && signal(daemons).isEmpty();
    return "the file has its earlier values again"
        + (signalled ? "" : ", which OpenSM reads at its next heavy sweep");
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

  private String notRunning() {
    return "no OpenSM is seen running on this host with " + file.path();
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
