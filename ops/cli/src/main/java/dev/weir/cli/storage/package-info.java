/** {@code weir storage}: commands on the data directory of a stopped node. */
@NullMarked
package dev.weir.cli.storage;

import org.jspecify.annotations.NullMarked;
