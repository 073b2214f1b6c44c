/** The resident agent. Like the hooks, it loads none of the management side's libraries. */
@NullMarked
package io.bhealth.agent;

import org.jspecify.annotations.NullMarked;
