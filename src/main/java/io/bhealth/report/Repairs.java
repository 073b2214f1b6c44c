package io.bhealth.report;

import io.bhealth.model.verify.Attempt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host's verifications, oldest first.
 *
 * @param obstacle what keeps the latest from reopening a host that bhealth has closed
 */
public record Repairs(List<Attempt> attempts, @Nullable String obstacle) {
  public static final Repairs NONE = new Repairs(List.of(), null);
}
