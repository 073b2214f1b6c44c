/** The shared directory through which hosts and the poller exchange signed files. */
@NullMarked
package io.bhealth.spool;

import org.jspecify.annotations.NullMarked;
