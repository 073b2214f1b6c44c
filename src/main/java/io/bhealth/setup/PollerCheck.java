package io.bhealth.setup;

import io.bhealth.config.Config;
import io.bhealth.config.Policy;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.model.Words;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what the poller really uses, which need not be what the file says. */
final class PollerCheck {
  private static final String START = "systemctl status bhealth-poll";

  private PollerCheck() {}

  static Result of(Site site) {
    try {
      return find(site.config().store())
          .map(status -> judge(status, site.config(), site.clock().instant()))
          .map(result -> withBadminFailure(result, site))
          .orElse(Result.skipped("no poller of this version has run on this store"));
    } catch (StoreException e) {
      return Result.unknown("needs the store", null);
    }
  }

  private static Result withBadminFailure(Result poller, Site site) {
    try (Store store = Store.open(site.config().store())) {
      return store
          .read(tables -> tables.facts().find(Facts.Fact.BADMIN_FAILURE))
          .filter(failure -> !failure.isEmpty())
          .map(
              failure ->
                  Result.warn(
                      poller.message() + "\n" + failure,
                      Objects.requireNonNullElse(
                          poller.remedy(),
                          "try that badmin command by hand, as the poller's account")))
          .orElse(poller);
    }
  }

  static Optional<PollerStatus> find(String location) {
    try (Store store = Store.open(location)) {
      return PollerStatus.readFrom(store);
    } catch (StoreException e) {
      if (e.isMissing()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Judges a status by the file's configuration, which is null if the file has mistakes. */
  static Result judge(PollerStatus poller, @Nullable Config file, Instant now) {
    String uses =
        String.format(
            "in %s mode with policy %s, read from %s %s",
            poller.mode(), poller.policy(), poller.file(), ago(poller.loaded(), now));
    String heard = ago(poller.time(), now);
    if (poller.state() == PollerStatus.State.ONCE) {
      return Result.ok("no service is running; poll --once last started " + heard + ", " + uses);
    }
    if (poller.state() == PollerStatus.State.STOPPED) {
      return Result.warn("it stopped " + heard + ", and had run " + uses, START);
    }
    if (poller.life(now) == PollerStatus.Life.SILENT) {
      return Result.warn("it was killed or hangs: last heard " + heard + ", " + uses, START);
    }
    String running = "it runs " + uses + " (last heard " + heard + ")";
    if (!poller.mistakes().isEmpty()) {
      return Result.warn(
          running + "\nit has rejected the file:\n" + String.join("\n", poller.mistakes()),
          "mend the file, and it is read again");
    }
    if (file == null || !poller.follows(file)) {
      return Result.warn(
          running
              + "\nthat differs from this file"
              + (file == null
                  ? ""
                  : ", which has mode: "
                      + file.closing().mode()
                      + " and policy "
                      + Policy.hashOf(file)),
          "make the poller's file say the same; it reads a change within two seconds");
    }
    if (!poller.awaitingRestart().isEmpty()) {
      return Result.warn(
          running + "\nit still uses the old " + String.join(", ", poller.awaitingRestart()),
          "systemctl restart bhealth-poll");
    }
    return Result.ok(running + (file.closing().enforcesAnywhere() ? "" : ", so no host is closed"));
  }

  private static String ago(Instant time, Instant now) {
    return Words.duration(time.isAfter(now) ? Duration.ZERO : Duration.between(time, now)) + " ago";
  }
}
