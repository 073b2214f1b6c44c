/** Making a set-up, and examining one. */
@NullMarked
package io.bhealth.setup;

import org.jspecify.annotations.NullMarked;
