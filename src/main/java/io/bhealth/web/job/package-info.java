/** The job page, served or as a file. */
@NullMarked
package io.bhealth.web.job;

import org.jspecify.annotations.NullMarked;
