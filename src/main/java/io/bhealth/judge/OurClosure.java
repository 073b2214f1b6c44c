package io.bhealth.judge;

import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.verify.Attempt;
import java.util.List;
import java.util.Optional;

/**
 * Why we have a host closed, and what has been tried since.
 *
 * @param since its failures since, however old they are by now, but for down links
 * @param attempts its verifications, oldest first
 */
@Internal
public record OurClosure(Optional<Decision> decision, List<Finding> since, List<Attempt> attempts) {
  public static final OurClosure NONE = new OurClosure(Optional.empty(), List.of(), List.of());
}
