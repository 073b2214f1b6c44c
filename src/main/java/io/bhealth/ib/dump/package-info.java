/** Running ibdiagnet, and reading its {@code ibdiagnet2.db_csv} as a stream. */
@NullMarked
package io.bhealth.ib.dump;

import org.jspecify.annotations.NullMarked;
