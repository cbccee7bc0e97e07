/** The HTTP side of a node, or of an exporter for another cluster. */
@NullMarked
package dev.weir.console;

import org.jspecify.annotations.NullMarked;
