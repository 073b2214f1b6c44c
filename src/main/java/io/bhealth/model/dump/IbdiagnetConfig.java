package io.bhealth.model.dump;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code ibdiagnet}.
 *
 * @param interval null if the poller never runs it
 * @param arguments the site's own, after those that bhealth passes
 */
public record IbdiagnetConfig(
    @Nullable Duration interval, Duration timeout, Path program, List<String> arguments) {}
