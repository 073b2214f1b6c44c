package io.bhealth.judge;

import io.bhealth.model.Internal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that the evaluator says of a host.
 *
 * @param known false if its evidence could not be judged; it is then neither closed nor opened
 * @param verifiedFor the length of the verification that vouches for a host that we have closed
 * @param closedByRestart whether a switch's restart accounts for every cause of our closure
 */
@Internal
public record HostAssessment(
    HostHealth health, boolean known, @Nullable Duration verifiedFor, boolean closedByRestart) {}
