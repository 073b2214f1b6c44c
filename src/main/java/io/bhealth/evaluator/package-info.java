/** Applies the rules to stored evidence, and reads the stored findings back. */
@NullMarked
package io.bhealth.evaluator;

import org.jspecify.annotations.NullMarked;
