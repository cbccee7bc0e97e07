/** {@code weir topic produce}: lines in, records out. */
@NullMarked
package dev.weir.cli.produce;

import org.jspecify.annotations.NullMarked;
