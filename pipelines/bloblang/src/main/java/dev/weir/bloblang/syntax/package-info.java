/** Internal: recursive-descent parsers that turn source straight into closures. */
@NullMarked
package dev.weir.bloblang.syntax;

import org.jspecify.annotations.NullMarked;
