/** Lists as CSV. */
@NullMarked
package io.bhealth.report.csv;

import org.jspecify.annotations.NullMarked;
