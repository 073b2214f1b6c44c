package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;

/** A job that was on a host without its hooks' knowing. */
@Internal
public record Guest(JobId job, Span time) {}
