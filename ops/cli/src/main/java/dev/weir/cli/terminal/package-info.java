/** How a command meets its user: data on standard output, everything else on standard error. */
@NullMarked
package dev.weir.cli.terminal;

import org.jspecify.annotations.NullMarked;
