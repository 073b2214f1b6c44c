/** Turns findings into decisions. Pure: no I/O and no clock. */
@NullMarked
package io.bhealth.closing;

import org.jspecify.annotations.NullMarked;
