/** {@code weir group}: one class for each command. */
@NullMarked
package dev.weir.cli.group;

import org.jspecify.annotations.NullMarked;
