package io.bhealth.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a person has written about a host.
 *
 * @param cleared null while it shows with the host
 */
@Internal
public record HostNote(
    String host, Instant time, String author, String text, @Nullable Instant cleared) {}
