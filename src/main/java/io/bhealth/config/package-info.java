/** The site's configuration file, typed. */
@NullMarked
package io.bhealth.config;

import org.jspecify.annotations.NullMarked;
