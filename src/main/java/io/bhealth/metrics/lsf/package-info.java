/** LSF's own figures as metrics: their names and units, and when each source is asked. */
@NullMarked
package io.bhealth.metrics.lsf;

import org.jspecify.annotations.NullMarked;
