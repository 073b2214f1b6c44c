package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.spool.Parcel;
import io.bhealth.spool.PollerClient;
import io.bhealth.spool.Receipt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The way over HTTP: to each poller in turn, beginning with the one that answered last. */
final class PollerRoute implements Route {
  private static final Duration LONGEST_CALL = Duration.ofSeconds(2);

  private interface Call<T> {
    T to(PollerClient poller, Duration time) throws IOException;
  }

  private final List<PollerClient> pollers;
  private final Path file;
  private final Clock clock;

  PollerRoute(Config config, Clock clock) {
    this.pollers = PollerClient.ofEach(config.delivery().urls(), config.delivery().caFile(), clock);
    this.file = config.host().stateDir().resolve("delivery.json");
    this.clock = clock;
  }

  @Override
  public boolean send(Sender sender, Outbox outbox, List<String> names, Deadline deadline)
      throws IOException {
    backoffOver(sender);
    Deadline instalment = Deadline.after(deadline.share(0.5));
    Deque<String> rest = new ArrayDeque<>(names);
    sendSome(sender, outbox, rest, deadline);
    // The newest has gone, and the backlog is in no hurry.
    Sender calm = new Sender(sender.host(), sender.key(), false, sender.warnings());
    while (!rest.isEmpty() && !instalment.left().isZero()) {
      sendSome(calm, outbox, rest, deadline);
    }
    return rest.isEmpty();
  }

  @Override
  public void send(Sender sender, Pulse pulse, Deadline deadline) throws IOException {
    deliver(sender, Parcel.of(sender.key(), pulse), deadline);
  }

  @Override
  public Optional<Notice> notice(Sender sender, Deadline deadline) throws IOException {
    return Optional.of(
        call(sender, deadline, (poller, time) -> poller.notice(sender.key(), sender.host(), time)));
  }

  Duration restsFor() {
    return Backoff.read(file).left(clock.instant());
  }

  private void sendSome(Sender sender, Outbox outbox, Deque<String> rest, Deadline deadline)
      throws IOException {
    List<String> names = new ArrayList<>();
    List<byte[]> records = new ArrayList<>();
    int bytes = 0;
    while (!rest.isEmpty() && names.size() < Parcel.MOST_RECORDS && bytes < Parcel.FULL) {
      String name = rest.remove();
      byte[] sealed = outbox.read(name).orElse(null);
      if (sealed != null && sealed.length > Parcel.LARGEST_RECORD) {
        setAside(sender, outbox, name, "too large");
      } else if (sealed != null) {
        names.add(name);
        records.add(sealed);
        bytes += sealed.length;
      }
    }
    if (names.isEmpty()) {
      return;
    }
    Map<Integer, String> unusable = deliver(sender, Parcel.of(records), deadline).unusable();
    for (int place = 0; place < names.size(); place++) {
      String reason = unusable.get(place);
      if (reason == null) {
        outbox.remove(names.get(place));
      } else {
        setAside(sender, outbox, names.get(place), reason);
      }
    }
  }

  private static void setAside(Sender sender, Outbox outbox, String name, String reason)
      throws IOException {
    sender.warnings().accept("set aside " + name + " in " + outbox.setAside(name) + ": " + reason);
  }

  private Receipt deliver(Sender sender, Parcel parcel, Deadline deadline) throws IOException {
    return call(
        sender,
        deadline,
        (poller, time) ->
            poller.deliver(sender.key(), sender.host(), parcel, sender.urgent(), time));
  }

  /** Throws the last failure again, unless it is time for another try. */
  private Backoff backoffOver(Sender sender) throws IOException {
    Backoff backoff = Backoff.read(file);
    if (!sender.urgent() && !backoff.left(clock.instant()).isZero()) {
      throw new IOException("backing off, since the last try failed with " + backoff.problem());
    }
    return backoff;
  }

  private <T> T call(Sender sender, Deadline deadline, Call<T> call) throws IOException {
    Backoff backoff = backoffOver(sender);
    List<PollerClient> untried = new ArrayList<>();
    for (PollerClient poller : pollers) {
      untried.add(poller.url().toString().equals(backoff.url()) ? 0 : untried.size(), poller);
    }
    List<String> problems = new ArrayList<>();
    boolean overloaded = false;
    while (!untried.isEmpty()) {
      PollerClient poller = untried.remove(0);
      Duration share = deadline.share(untried.isEmpty() ? 1 : 0.6);
      try {
        T answer = call.to(poller, share.compareTo(LONGEST_CALL) < 0 ? share : LONGEST_CALL);
        if (backoff.failures() > 0 || !problems.isEmpty()) {
          Backoff.answeredBy(poller.url().toString()).write(file);
        }
        return answer;
      } catch (IOException e) {
        problems.add(FileProblems.describe(e));
        overloaded |= PollerClient.tellsOfOverload(e);
      }
    }
    String problem = String.join("; ", problems);
    backoff.after(problem, overloaded, clock.instant(), ThreadLocalRandom.current()).write(file);
    throw new IOException(problem);
  }
}
