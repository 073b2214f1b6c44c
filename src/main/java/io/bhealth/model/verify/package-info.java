/** Attempts to prove a repair: a load on a host, and what its links did meanwhile. */
@NullMarked
package io.bhealth.model.verify;

import org.jspecify.annotations.NullMarked;
