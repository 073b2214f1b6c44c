/** What an ibdiagnet dump holds, apart from the fabric's ports and counters. */
@NullMarked
package io.bhealth.model.dump;

import org.jspecify.annotations.NullMarked;
