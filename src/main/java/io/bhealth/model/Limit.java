package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/**
 * The rises at which a counter warns and fails; null means never.
 *
 * @param idleWarn replaces {@code warn} on an idle link
 */
public record Limit(@Nullable Long warn, @Nullable Long idleWarn, @Nullable Long fail) {}
