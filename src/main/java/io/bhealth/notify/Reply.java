package io.bhealth.notify;

import io.bhealth.model.Internal;
import io.bhealth.model.Notification;

/**
 * What came of one try.
 *
 * @param said one printable line, with no secret in it: {@code HTTP 202: accepted}
 */
@Internal
public record Reply(boolean delivered, String said) {
  private static final int LONGEST = 300;

  public Reply {
    said = Notification.line(said, LONGEST);
  }
}
