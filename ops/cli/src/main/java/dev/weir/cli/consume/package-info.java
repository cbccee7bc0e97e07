/** {@code weir topic consume}: records in, lines out. */
@NullMarked
package dev.weir.cli.consume;

import org.jspecify.annotations.NullMarked;
