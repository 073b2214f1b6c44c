package io.bhealth.agent;

import io.bhealth.config.Config;
import io.bhealth.host.LoginKey;
import io.bhealth.model.FileProblems;
import io.bhealth.spool.Pass;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** Signs one question of a user, under the name that the kernel gave. */
final class Voucher {
  /** The caller says what time the poller has, which may be far from this host's. */
  private static final Duration FURTHEST = Duration.ofDays(1);

  private Voucher() {}

  static Reply answer(Request.Vouch request, Config config, Instant now) {
    if (Duration.between(now, request.time()).abs().compareTo(FURTHEST) > 0) {
      return new Reply(400, "this host's clock is over a day from the poller's");
    }
    try {
      SiteKey key = LoginKey.of(config);
      return Reply.ok(
          Pass.signer(key, Pass.Purpose.QUESTION, request.user())
              .sign(request.time(), request.length(), request.digest()));
    } catch (IOException e) {
      return new Reply(500, FileProblems.describe(e));
    }
  }
}
