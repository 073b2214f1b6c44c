/** Turns windows into findings and verdicts. Pure: no I/O and no clock. */
@NullMarked
package io.bhealth.judge;

import org.jspecify.annotations.NullMarked;
