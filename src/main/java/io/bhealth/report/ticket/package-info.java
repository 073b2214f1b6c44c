/** What a technician needs for a repair, and the site's inventory of racks. */
@NullMarked
package io.bhealth.report.ticket;

import org.jspecify.annotations.NullMarked;
