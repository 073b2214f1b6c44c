/** The rules about congestion. Nothing here closes a host. */
@NullMarked
package io.bhealth.congestion;

import org.jspecify.annotations.NullMarked;
