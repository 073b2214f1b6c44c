package io.bhealth.report;

import io.bhealth.judge.Silence;
import io.bhealth.logs.Mention;
import io.bhealth.model.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A peer that a job's output names.
 *
 * @param host null unless exactly one of the job's hosts fits
 * @param ambiguous whether several do
 * @param namedAs the first few ways in which the output names it
 * @param complaint the most telling of those about it
 * @param ranks how many processes make that complaint
 * @param atLeast whether more may have, in lines that were not read or that do not tell ranks apart
 * @param silence null unless ranks got no answer from a known host
 */
@Internal
public record NamedPeer(
    @Nullable String host,
    boolean ambiguous,
    List<String> namedAs,
    Mention.Complaint complaint,
    int ranks,
    boolean atLeast,
    @Nullable Silence silence) {}
