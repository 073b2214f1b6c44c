/** Congestion trees, joined to the jobs that ran in their windows. */
@NullMarked
package io.bhealth.report.congestion;

import org.jspecify.annotations.NullMarked;
