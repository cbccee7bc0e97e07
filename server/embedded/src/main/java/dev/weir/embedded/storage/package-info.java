/** Internal: work on the storage of a stopped node, for {@code weir storage}. */
@NullMarked
package dev.weir.embedded.storage;

import org.jspecify.annotations.NullMarked;
