/** What the poller serves over HTTP, and to whom. */
@NullMarked
package io.bhealth.web;

import org.jspecify.annotations.NullMarked;
