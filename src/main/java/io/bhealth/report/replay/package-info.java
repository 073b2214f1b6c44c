/**
 * Runs the closing rules over the stored history under another configuration. It writes nothing.
 */
@NullMarked
package io.bhealth.report.replay;

import org.jspecify.annotations.NullMarked;
