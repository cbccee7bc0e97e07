/** The {@code subprocess} components, which keep a program running. Its arguments never pass through a shell. */
@NullMarked
package dev.weir.connectors.subprocess;

import org.jspecify.annotations.NullMarked;
