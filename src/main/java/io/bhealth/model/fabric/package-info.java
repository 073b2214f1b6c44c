/** The vocabulary of the fabric's own view: sweeps, switch ports and cables. */
@NullMarked
package io.bhealth.model.fabric;

import org.jspecify.annotations.NullMarked;
