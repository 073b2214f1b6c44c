package io.bhealth.report;

import io.bhealth.judge.suspects.Suspect;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A suspect, and the work that it touched in a window.
 *
 * @param jobs those that ran there on the days of its evidence; for a cable, that may have used it
 * @param slotHours theirs, on all their hosts; null if unknown
 */
public record SuspectReport(
    int rank, Suspect suspect, Instant from, Instant to, int jobs, @Nullable Long slotHours) {}
