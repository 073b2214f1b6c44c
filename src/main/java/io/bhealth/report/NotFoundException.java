package io.bhealth.report;

import io.bhealth.model.Internal;

/** There is nothing of that name. The message says why, and what to give. */
@Internal
public final class NotFoundException extends RuntimeException {
  public NotFoundException(String why) {
    super(why, null, false, false);
  }
}
