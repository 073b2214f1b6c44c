/**
 * The vocabulary as JSON. Names are spelled out here, so renaming Java never changes stored data.
 */
@NullMarked
package io.bhealth.model.json;

import org.jspecify.annotations.NullMarked;
