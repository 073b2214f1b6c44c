/** The management host's flow: ingest, judge, decide, act. */
@NullMarked
package io.bhealth.poller;

import org.jspecify.annotations.NullMarked;
