/** {@code weir topic}: one class for each command. */
@NullMarked
package dev.weir.cli.topic;

import org.jspecify.annotations.NullMarked;
