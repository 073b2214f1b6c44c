package io.bhealth.lsf;

import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The last list of hosts that the poller asked for, which has all that the metrics need. Answers
 * pass one way: the poller's commands always run, and wait for nothing.
 */
final class OverheardHosts {
  private record Heard(Instant at, Reply reply) {}

  private final Clock clock;
  private final AtomicReference<@Nullable Heard> last = new AtomicReference<>();

  OverheardHosts(Clock clock) {
    this.clock = clock;
  }

  Runner listenTo(Runner runner) {
    return command -> {
      Instant asked = clock.instant();
      Outcome outcome = runner.run(command);
      if (listsAllHosts(command.arguments())) {
        last.set(
            outcome instanceof Outcome.Exited exited && exited.status() == 0
                ? new Heard(asked, new Reply("bhosts", 0, exited.stdout(), exited.stderr()))
                : null);
      }
      return outcome;
    };
  }

  Optional<Reply> within(Duration age) {
    Instant now = clock.instant();
    return Optional.ofNullable(last.get())
        .filter(heard -> !heard.at().isAfter(now) && !heard.at().isBefore(now.minus(age)))
        .map(Heard::reply);
  }

  private static boolean listsAllHosts(List<String> words) {
    List<String> call =
        words.stream().dropWhile(word -> !("/" + word).endsWith("/bhosts")).toList();
    return call.size() > 1
        && Set.of(List.of("-w"), List.of("-w", "-X")).contains(call.subList(1, call.size()));
  }
}
