/** Files and the standard streams, and the ways of cutting them into messages and joining messages into them. */
@NullMarked
package dev.weir.connectors.file;

import org.jspecify.annotations.NullMarked;
