package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.PortId;
import io.bhealth.model.Severity;
import io.bhealth.model.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limit that a counter reached, and the period in which it did. */
record Rating(Severity severity, long limit, Peak peak) {
  Finding finding(@Nullable String host, @Nullable PortId port, Evidence evidence) {
    Counter.Role role = Counter.roleOf(evidence.counter());
    String amount = (evidence.lowerBound() ? "at least " : "") + evidence.amount();
    String window = Words.duration(Duration.between(evidence.from(), evidence.to()));
    String period = isHourly(role) ? "hour" : Words.duration(role.period());
    String message =
        evidence.counter()
            + " rose by "
            + amount
            + " in "
            + window
            + " "
            + Words.load(evidence.load())
            + (evidence.worstHour() == evidence.amount()
                ? ""
                : ", " + evidence.worstHour() + " in its worst " + period)
            + " ("
            + limitText(role, evidence)
            + ")";
    String summary = evidence.counter() + " " + amount + " in " + window;
    return Finding.of(role.kind(), severity, host, port, summary, message).withEvidence(evidence);
  }

  private String limitText(Counter.Role role, Evidence evidence) {
    if (evidence.worstHour() < limit) {
      return "the total is past the limit of "
          + limit
          + ", but no sample shows in which hour it came";
    }
    String period =
        limit == 1 ? "" : isHourly(role) ? " an hour" : " in " + Words.duration(role.period());
    return (severity == Severity.FAIL ? "fails" : "warns") + " at " + limit + period;
  }

  private static boolean isHourly(Counter.Role role) {
    return role.period().toHours() == 1;
  }
}
