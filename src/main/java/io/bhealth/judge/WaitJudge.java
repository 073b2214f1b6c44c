package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.Severity;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Judges the signs of congestion that every busy link shows a little of, so they count by their
 * ratio to the traffic of the whole window. They never fail.
 */
final class WaitJudge {
  /** Below these, a ratio to next to no traffic means nothing. */
  private static final long FEWEST_TICKS = 1_000_000;

  private static final long FEWEST_NOTICES = 1_000;

  /** Half of the wait register: a sample that finds more there resets it. */
  private static final long HALF_FULL = 1L << 31;

  /**
   * At 400 Gb/s a whole register is under a second of waiting, so it has to fill again and again.
   */
  private static final Duration BETWEEN_FILLS = Duration.ofMinutes(3);

  private final Limits limits;

  WaitJudge(Limits limits) {
    this.limits = limits;
  }

  /** The judge with one host's limits. */
  WaitJudge on(@Nullable String host) {
    return new WaitJudge(limits.on(host));
  }

  /** The findings of one port's window. They have no place yet. */
  List<Finding> judge(Map<String, Delta> deltas, Instant from, Instant to, @Nullable Double load) {
    List<Finding> findings = new ArrayList<>();
    deltas.forEach(
        (counter, delta) -> {
          if (delta.amount() == 0) {
            return;
          }
          Optional<String> excess =
              switch (Counter.roleOf(counter)) {
                case WAIT ->
                    waiting(
                        delta,
                        deltas.getOrDefault(Counter.XMIT_DATA, Delta.UNKNOWN),
                        Duration.between(from, to));
                case CONGESTION_NOTICE -> notices(delta, Traffic.of(deltas));
                default -> Optional.empty();
              };
          excess.ifPresent(
              why ->
                  findings.add(
                      finding(
                          new Evidence(
                              counter,
                              delta.amount(),
                              delta.isLowerBound(),
                              delta.amount(),
                              from,
                              to,
                              load),
                          why)));
        });
    return findings;
  }

  /** The same for the notices that dumps saw, against the traffic of a job's window. */
  List<Finding> judge(NoticeStep step, Traffic traffic, @Nullable Double load) {
    List<Finding> findings = new ArrayList<>();
    for (String counter :
        List.of(NoticeReading.MARKED_PACKETS, NoticeReading.CNP_SENT, NoticeReading.CNP_HANDLED)) {
      Delta delta = step.delta(counter);
      Evidence evidence =
          new Evidence(
              counter,
              delta.amount(),
              delta.isLowerBound(),
              delta.amount(),
              step.from(),
              step.to(),
              load);
      notices(delta, traffic).ifPresent(why -> findings.add(finding(evidence, why)));
    }
    return findings;
  }

  private Optional<String> waiting(Delta ticks, Delta words, Duration window) {
    if (ticks.amount() < FEWEST_TICKS || !words.isKnown()) {
      return Optional.empty();
    }
    double ratio = (double) ticks.amount() / Math.max(1, words.amount());
    if (ratio >= limits.waitPerWord()) {
      return Optional.of(
          Words.rounded(ratio, 2)
              + " ticks for each word sent; warns at "
              + Words.number(limits.waitPerWord()));
    }
    // On a fast link the register fills long before the ratio can reach the limit.
    boolean filled =
        ticks.isLowerBound()
            && ticks.amount() >= HALF_FULL * Math.max(1, window.dividedBy(BETWEEN_FILLS));
    return filled
        ? Optional.of("the counter filled up, so the true wait is longer")
        : Optional.empty();
  }

  private Optional<String> notices(Delta notices, Traffic traffic) {
    double megabytes = Math.max(traffic.xmitBytes().amount(), traffic.rcvBytes().amount()) / 1e6;
    if (notices.amount() < FEWEST_NOTICES
        || megabytes == 0
        || notices.amount() / megabytes < limits.noticesPerMegabyte()) {
      return Optional.empty();
    }
    return Optional.of(
        Words.rounded(notices.amount() / megabytes, 2)
            + " for each MB moved; warns at "
            + Words.number(limits.noticesPerMegabyte()));
  }

  private static Finding finding(Evidence evidence, String why) {
    String rise =
        (evidence.lowerBound() ? "at least " : "")
            + evidence.amount()
            + " in "
            + Words.duration(Duration.between(evidence.from(), evidence.to()));
    String message =
        evidence.counter()
            + " rose by "
            + rise
            + " "
            + Words.load(evidence.load())
            + " ("
            + why
            + ")";
    return Finding.of(
            FindingKind.CONGESTION,
            Severity.WARN,
            null,
            null,
            evidence.counter() + " " + rise,
            message)
        .withEvidence(evidence);
  }
}
