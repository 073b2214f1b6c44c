package io.bhealth.lsf;

import io.bhealth.model.LsfHost;
import org.jspecify.annotations.Nullable;

/**
 * A host and its closure.
 *
 * @param comment the administrator's comment, which LSF may go on showing after the host opens
 * @param ours whether it is {@code closed_Adm} with bhealth's comment or lock id
 * @param alsoOthers whether, besides ours, someone else's lock holds it closed
 */
public record HostDetail(
    LsfHost host, @Nullable String comment, boolean ours, boolean alsoOthers) {}
