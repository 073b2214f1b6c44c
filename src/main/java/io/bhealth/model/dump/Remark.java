package io.bhealth.model.dump;

import io.bhealth.model.FindingKind;
import io.bhealth.model.fabric.FabricEnd;
import org.jspecify.annotations.Nullable;

/**
 * A finding whose place is still a GUID and a port number.
 *
 * @param end null if it is about the whole fabric; its port is 0 if it is about a whole device
 */
public record Remark(FindingKind kind, @Nullable FabricEnd end, String summary, String message) {}
