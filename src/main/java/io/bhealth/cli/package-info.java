/** The {@code bhealth} command: one class a subcommand, which parses, calls and prints. */
@NullMarked
package io.bhealth.cli;

import org.jspecify.annotations.NullMarked;
