package io.bhealth.notify;

import io.bhealth.model.Internal;
import io.bhealth.model.Notification;

/**
 * What came of one try.
 *
 * @param said one printable line: {@code HTTP 202: accepted}
 * @param gist the same without a program's output, which may hold a secret of its own
 */
@Internal
public record Reply(boolean delivered, String said, String gist) {
  private static final int LONGEST = 300;

  public Reply {
    said = Notification.line(said, LONGEST);
    gist = Notification.line(gist, LONGEST);
  }

  /** Of words with no secret in them. */
  public Reply(boolean delivered, String said) {
    this(delivered, said, said);
  }
}
