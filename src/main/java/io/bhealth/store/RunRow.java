package io.bhealth.store;

import io.bhealth.judge.HostRun;
import io.bhealth.model.Caller;
import io.bhealth.model.RunWindow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run as stored. One that has only a start is {@code NO_END} here: whether it is still running
 * depends on what came since.
 *
 * @param heldUntil when LSF last showed its try running, if the job has since been requeued
 */
record RunRow(
    RecordKey key,
    long job,
    Caller caller,
    HostRun.State state,
    Instant time,
    Instant received,
    long endSequence,
    @Nullable Instant heldUntil,
    @Nullable String refusal,
    @Nullable RunWindow window,
    boolean setAside,
    int revision,
    RunProgress progress) {}
