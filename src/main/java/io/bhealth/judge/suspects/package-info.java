/** The statistics that find hosts and cables which keep turning up. They close nothing. */
@NullMarked
package io.bhealth.judge.suspects;

import org.jspecify.annotations.NullMarked;
