/** LSF's commands: one class for each, with its arguments and its parser. */
@NullMarked
package io.bhealth.lsf;

import org.jspecify.annotations.NullMarked;
