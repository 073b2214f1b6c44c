/** When to change the fabric's congestion control, and to what. */
@NullMarked
package io.bhealth.congestion.tuning;

import org.jspecify.annotations.NullMarked;
