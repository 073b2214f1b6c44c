package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Catalogue;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a host's records to the poller, and fetches its notice: over HTTP, and failing that through
 * the spool. It takes no lock, and is safe for many threads.
 */
@Internal
public final class Courier {
  private static final int BACKLOG = 10;

  private interface Errand<T> {
    T by(Route route, Route.Sender sender, Deadline deadline) throws IOException;
  }

  private final Config config;
  private final Outbox outbox;
  private final @Nullable PollerRoute pollers;
  private final List<Route> routes = new ArrayList<>();

  public Courier(Config config, Clock clock) {
    this.config = config;
    this.outbox =
        new Outbox(
            new StateDirectory(config.host().stateDir()).outbox(), config.host().maxOutbox());
    this.pollers = config.delivery().urls().isEmpty() ? null : new PollerRoute(config, clock);
    if (pollers != null) {
      routes.add(pollers);
    }
    if (config.delivery().spool()) {
      routes.add(new SpoolRoute(config.spoolDir()));
    }
  }

  /** Whether a sample may close its host. Its record then waits for no back-off, and goes first. */
  public boolean isUrgent(Sample sample) {
    return pollers != null
        && (!LinkJudge.areAllGood(sample)
            || sample.rises().stream().anyMatch(rise -> Catalogue.canClose(rise.counter()))
            || sample.observations().stream()
                .anyMatch(one -> one.isEvent() && Catalogue.canClose(one.signal())));
  }

  /** Delivers what there is time for. Returns whether the outbox is then empty. */
  public boolean deliver(boolean urgent, Deadline deadline, Consumer<String> warnings) {
    try {
      return outbox.waiting().isEmpty()
          || run(
              urgent,
              deadline,
              warnings,
              (route, sender, time) -> {
                List<String> waiting = outbox.waiting();
                // The newest has the link states that a host is closed by.
                if (waiting.size() > BACKLOG) {
                  Collections.rotate(waiting, 1);
                }
                return waiting.isEmpty() || route.send(sender, outbox, waiting, time);
              });
    } catch (IOException e) {
      warnings.accept(
          FileProblems.describe(e)
              + "; the outbox holds "
              + Words.count(outbox.waiting().size(), "record"));
      return false;
    }
  }

  /** Returns whether it was delivered. */
  public boolean pulse(Deadline deadline, Consumer<String> warnings) {
    try {
      Moment now = new Proc(config.host().procPath()).now();
      return run(
          false,
          deadline,
          warnings,
          (route, sender, time) -> {
            route.send(sender, new Pulse(sender.host(), now), time);
            return true;
          });
    } catch (IOException e) {
      warnings.accept(FileProblems.describe(e));
      return false;
    }
  }

  /** How much longer the pollers are left alone, after none of them answered. */
  public Duration restsFor() {
    return pollers == null ? Duration.ZERO : pollers.restsFor();
  }

  /** The poller's notice, of whatever age, if there is a genuine one. */
  public Optional<Notice> notice(boolean urgent, Deadline deadline, Consumer<String> warnings) {
    try {
      return run(urgent, deadline, warnings, Route::notice);
    } catch (IOException e) {
      warnings.accept(FileProblems.describe(e));
      return Optional.empty();
    }
  }

  /** Delivers some records ahead of any backlog, and returns those that it withdrew instead. */
  Set<String> deliverOrWithdraw(List<String> names, Deadline deadline, Consumer<String> warnings)
      throws IOException {
    try {
      run(
          true,
          deadline,
          warnings,
          (route, sender, time) -> route.send(sender, outbox, names, time));
    } catch (IOException e) {
      warnings.accept(FileProblems.describe(e));
    }
    Set<String> withdrawn = new HashSet<>(outbox.waiting());
    withdrawn.retainAll(names);
    for (String name : withdrawn) {
      outbox.remove(name);
    }
    return withdrawn;
  }

  /** Only if no route will do is that worth a word. */
  private <T> T run(boolean urgent, Deadline deadline, Consumer<String> warnings, Errand<T> errand)
      throws IOException {
    Route.Sender sender =
        new Route.Sender(
            new Proc(config.host().procPath()).hostName(),
            SiteKey.read(config.keyFile()),
            urgent,
            warnings);
    List<String> problems = new ArrayList<>();
    for (Route route : routes) {
      boolean last = problems.size() == routes.size() - 1;
      try {
        return errand.by(route, sender, last ? deadline : Deadline.after(deadline.share(0.6)));
      } catch (IOException e) {
        problems.add(FileProblems.describe(e));
      }
    }
    throw new IOException(
        routes.isEmpty()
            ? "spool_dir is off, and delivery.urls is empty"
            : String.join("; ", problems));
  }
}
