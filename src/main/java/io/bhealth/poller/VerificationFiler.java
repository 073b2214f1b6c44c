package io.bhealth.poller;

import io.bhealth.model.Sample;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Verification;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;

/** Stores a verification, with its times put on the poller's clock so that sweeps can be placed. */
final class VerificationFiler {
  /** A host's clock is believed if it is behind by no more than a record may take to arrive. */
  private static final Duration DELIVERY = Duration.ofSeconds(30);

  private VerificationFiler() {}

  /** Call once the sample itself is filed. */
  static void file(Tables tables, Sample sample, Instant now) {
    Verification verification = sample.verification();
    if (verification == null) {
      return;
    }
    HostRow host = tables.hosts().find(sample.host()).orElseThrow();
    boolean presentBoot =
        tables.samples().get(host.newest()).at().bootId().equals(sample.at().bootId());
    // Going by the host's promptest record, the sample cannot have been taken later than this.
    Instant latest = presentBoot ? host.booted().plus(sample.at().uptime()) : now;
    Verification.Result result = verification.result();
    Instant claimed = result == null ? verification.trial().began() : result.load().time();
    Instant taken =
        claimed.isAfter(latest) || claimed.isBefore(latest.minus(DELIVERY)) ? latest : claimed;
    Duration elapsed = Duration.between(verification.trial().began(), claimed);
    if (result != null && elapsed.isNegative()) {
      elapsed = result.window().length();
    }
    tables
        .verifications()
        .put(
            new Attempt(
                sample.host(),
                sample.epoch().stateId(),
                verification,
                taken.minus(elapsed),
                result == null ? null : taken,
                Proof.of(Proof.Status.AWAITING_SWEEP)));
  }
}
