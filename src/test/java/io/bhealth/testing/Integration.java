package io.bhealth.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Leaves a test to {@code mvn verify}, because it starts PostgreSQL, a browser or ibsim, or plays a
 * cluster through the whole poller. Unlike an {@code *IT}, it needs no built tree.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("integration")
public @interface Integration {}
