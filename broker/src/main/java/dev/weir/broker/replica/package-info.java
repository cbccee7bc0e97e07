/** The APIs about where replicas are and who leads them. On one node with one directory, nothing can move. */
@NullMarked
package dev.weir.broker.replica;

import org.jspecify.annotations.NullMarked;
