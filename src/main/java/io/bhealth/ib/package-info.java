/** The adapters: their files in sysfs, and the tools that talk to them. */
@NullMarked
package io.bhealth.ib;

import org.jspecify.annotations.NullMarked;
