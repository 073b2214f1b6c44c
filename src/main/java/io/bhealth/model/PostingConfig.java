package io.bhealth.model;

import java.util.Set;

/**
 * Which verdicts go to their jobs through {@code bpost}.
 *
 * @param verdicts empty if none do
 * @param index the job's message slot to write
 */
public record PostingConfig(Set<Verdict> verdicts, int index) {}
