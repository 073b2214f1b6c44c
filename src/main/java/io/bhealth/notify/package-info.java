/** The ways in which notifications leave: the site's command, mail and webhooks. */
@NullMarked
package io.bhealth.notify;

import org.jspecify.annotations.NullMarked;
