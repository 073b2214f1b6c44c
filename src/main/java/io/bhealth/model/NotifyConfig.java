package io.bhealth.model;

import java.time.Duration;
import java.util.List;

/** The keys under {@code notify}. An empty command tells nobody. */
public record NotifyConfig(List<String> command, Duration timeout) {}
