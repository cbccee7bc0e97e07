/** What a partition is told of transactions, and what it keeps of the aborted ones. Every type is immutable. */
@NullMarked
package dev.weir.log.transaction;

import org.jspecify.annotations.NullMarked;
