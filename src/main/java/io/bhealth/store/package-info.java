/** The poller's database: one class for each table. */
@NullMarked
package io.bhealth.store;

import org.jspecify.annotations.NullMarked;
