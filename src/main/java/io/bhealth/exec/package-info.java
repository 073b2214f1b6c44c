/** The one runner of child processes. */
@NullMarked
package io.bhealth.exec;

import org.jspecify.annotations.NullMarked;
