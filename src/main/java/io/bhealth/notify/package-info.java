/** The site's own command that is told of decisions. */
@NullMarked
package io.bhealth.notify;

import org.jspecify.annotations.NullMarked;
