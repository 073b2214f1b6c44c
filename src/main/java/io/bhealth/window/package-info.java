/** Turns readings into windows. Pure: no I/O and no clock. */
@NullMarked
package io.bhealth.window;

import org.jspecify.annotations.NullMarked;
