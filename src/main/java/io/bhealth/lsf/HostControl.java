package io.bhealth.lsf;

import io.bhealth.model.HostNames;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code badmin hclose} and {@code badmin hopen}, for exactly one host. */
final class HostControl {
  private static final Pattern ANSWER =
      Pattern.compile("(?m)^(?:Close|Open) <([^>]+)> \\.+ *(.*)$");

  private final Client client;
  private final OptionalFlag lock;

  HostControl(Client client, Dialect dialect, @Nullable String lockId) {
    this.client = client;
    this.lock =
        lockId == null ? new OptionalFlag(List.of()) : OptionalFlag.onIbm(dialect, "-i", lockId);
  }

  void close(String host, String comment) throws LsfException {
    control("hclose", host, Comments.closing(comment));
  }

  void open(String host, String comment) throws LsfException {
    control("hopen", host, Comments.opening(comment));
  }

  private void control(String verb, String host, String comment) throws LsfException {
    confirm(lock.run(client, "badmin", List.of(verb, "-C", comment), List.of(host)), host);
  }

  static void confirm(Reply reply, String host) throws LsfException {
    Matcher answer = ANSWER.matcher(reply.orThrow().stderr() + "\n" + reply.stdout());
    HostNames asked = new HostNames(List.of(host));
    if (!answer.find()) {
      throw reply.lacks("answer for " + host);
    }
    do {
      if (asked.find(answer.group(1)).isEmpty()) {
        throw new LsfException(
            reply.command() + " " + host + " acted on another host, " + answer.group(1));
      }
      if (!answer.group(2).startsWith("done")) {
        throw reply.failure();
      }
    } while (answer.find());
  }
}
