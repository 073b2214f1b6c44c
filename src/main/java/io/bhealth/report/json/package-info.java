/** View records as the JSON that users' programs rely on. */
@NullMarked
package io.bhealth.report.json;

import org.jspecify.annotations.NullMarked;
