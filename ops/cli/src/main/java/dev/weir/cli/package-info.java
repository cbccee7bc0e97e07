/** The {@code weir} command. Its commands, flags and output are a promise to users; its classes are not. */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
