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

  private final Forms badmin;

  HostControl(Client client, Dialect dialect, @Nullable String lockId) {
    boolean locks = dialect == Dialect.IBM && lockId != null;
    this.badmin =
        new Forms(
            client,
            "badmin",
            locks ? List.of(List.of("-i", lockId), List.of()) : List.of(List.of()));
  }

  /** The verb is {@code hclose} or {@code hopen}. */
  void run(String verb, String host, String comment) throws LsfException {
    confirm(badmin.ask(List.of(verb, "-C", comment), List.of(host)), host);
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
