/** A job's hosts over time: errors, link changes, traffic and the jobs next to it. */
@NullMarked
package io.bhealth.report.timeline;

import org.jspecify.annotations.NullMarked;
