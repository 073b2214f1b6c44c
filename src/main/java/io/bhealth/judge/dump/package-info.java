/** The rules for what an ibdiagnet dump holds. None of their findings can close a host. */
@NullMarked
package io.bhealth.judge.dump;

import org.jspecify.annotations.NullMarked;
