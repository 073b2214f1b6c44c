/** View records as text for a terminal. */
@NullMarked
package io.bhealth.report.text;

import org.jspecify.annotations.NullMarked;
