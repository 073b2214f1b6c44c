/** What dashboards see: InfiniBand's, LSF's and bhealth's own metrics, and their outputs. */
@NullMarked
package io.bhealth.metrics;

import org.jspecify.annotations.NullMarked;
