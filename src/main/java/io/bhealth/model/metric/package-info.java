/** Metrics as values, before any output has named or formatted them. */
@NullMarked
package io.bhealth.model.metric;

import org.jspecify.annotations.NullMarked;
