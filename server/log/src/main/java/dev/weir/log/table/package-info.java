/** The key-value state of a lane, in which metadata and consumer groups are kept. */
@NullMarked
package dev.weir.log.table;

import org.jspecify.annotations.NullMarked;
