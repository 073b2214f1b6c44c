package io.bhealth.host;

import io.bhealth.model.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The hooks recorded lately. A hook that hears nothing from the agent asks again by the one-shot
 * path, and must then get the first answer, not a second record.
 */
record Receipts(List<Receipt> all) {
  static final Receipts NONE = new Receipts(List.of());

  /** Twice the longest {@code host.deadline}. */
  private static final Duration KEPT = Duration.ofMinutes(2);

  private static final int MAX_PER_USER = 256;

  /** Anyone can read a request's name in the process list, so it counts only with its user. */
  record Receipt(String request, String user, Duration uptime, @Nullable String refusal) {}

  Optional<Receipt> find(Occasion.Hook hook) {
    for (Receipt receipt : all) {
      if (receipt.request().equals(hook.request()) && receipt.user().equals(hook.caller().user())) {
        return Optional.of(receipt);
      }
    }
    return Optional.empty();
  }

  Receipts with(Occasion.Hook hook, Moment at, @Nullable String refusal) {
    String request = hook.request();
    if (request == null) {
      return this;
    }
    String user = hook.caller().user();
    List<Receipt> next = new ArrayList<>(List.of(new Receipt(request, user, at.uptime(), refusal)));
    int own = 1;
    for (Receipt earlier : all) {
      if (!earlier.user().equals(user) || ++own <= MAX_PER_USER) {
        next.add(earlier);
      }
    }
    return new Receipts(next);
  }

  Receipts expire(Moment now) {
    Duration oldest = now.uptime().minus(KEPT);
    return new Receipts(all.stream().filter(kept -> kept.uptime().compareTo(oldest) > 0).toList());
  }
}
