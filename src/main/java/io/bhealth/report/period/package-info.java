/** What a period cost: closures, repairs, jobs and cables. */
@NullMarked
package io.bhealth.report.period;

import org.jspecify.annotations.NullMarked;
