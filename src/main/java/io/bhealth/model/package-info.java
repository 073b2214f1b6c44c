/** The vocabulary: immutable values that every other package speaks in. */
@NullMarked
package io.bhealth.model;

import org.jspecify.annotations.NullMarked;
