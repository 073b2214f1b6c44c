package io.bhealth.host;

import io.bhealth.exec.Timebox;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The way through the shared directory, whose file server may hang. */
final class SpoolRoute implements Route {
  private static final int MOST_STUCK = 3;
  private static final int MAX_FAILURES = 10;

  private final Path directory;
  private final Timebox calls;

  SpoolRoute(Path directory) {
    this.directory = directory;
    this.calls = new Timebox("the spool " + directory, MOST_STUCK);
  }

  @Override
  public boolean send(Sender sender, Outbox outbox, List<String> names, Deadline deadline)
      throws IOException {
    Deadline instalment = Deadline.after(deadline.share(0.5));
    return calls.call(deadline.left(), () -> send(attended(sender), outbox, names, instalment));
  }

  @Override
  public void send(Sender sender, Pulse pulse, Deadline deadline) throws IOException {
    calls.call(
        deadline.left(),
        () -> {
          attended(sender).deliver(pulse);
          return true;
        });
  }

  @Override
  public Optional<Notice> notice(Sender sender, Deadline deadline) throws IOException {
    return calls.call(deadline.left(), new Spool(directory, sender.key())::readNotice);
  }

  private Spool attended(Sender sender) throws IOException {
    Spool spool = new Spool(directory, sender.key());
    spool.requireAttended();
    return spool;
  }

  /** One record that the spool will not take, as when its name is occupied, holds up no other. */
  private static boolean send(Spool spool, Outbox outbox, List<String> names, Deadline deadline)
      throws IOException {
    List<IOException> failures = new ArrayList<>();
    int tried = 0;
    do {
      String name = names.get(tried++);
      try {
        Optional<byte[]> sealed = outbox.read(name);
        if (sealed.isPresent()) {
          spool.deliver(name, sealed.get());
          outbox.remove(name);
        }
      } catch (IOException e) {
        failures.add(e);
      }
    } while (tried < names.size() && failures.size() < MAX_FAILURES && !deadline.left().isZero());
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return tried == names.size();
  }
}
