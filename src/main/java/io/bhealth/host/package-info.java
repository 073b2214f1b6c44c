/** What happens on an execution host: sample, reset, keep the state, gate, deliver. */
@NullMarked
package io.bhealth.host;

import org.jspecify.annotations.NullMarked;
