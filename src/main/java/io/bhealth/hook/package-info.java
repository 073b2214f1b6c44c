/** The hooks' own {@code main}, which loads as little as it can: LSF waits for it at every job. */
@NullMarked
package io.bhealth.hook;

import org.jspecify.annotations.NullMarked;
