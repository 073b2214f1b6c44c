/** Reads LSF's daemon logs and jobs' output files. */
@NullMarked
package io.bhealth.logs;

import org.jspecify.annotations.NullMarked;
