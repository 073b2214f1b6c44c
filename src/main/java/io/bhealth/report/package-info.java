/** Queries that turn the store into view records, and the sentences that sum those up. */
@NullMarked
package io.bhealth.report;

import org.jspecify.annotations.NullMarked;
