/** The node's own way to the topic of its schema registry, which needs no login. */
@NullMarked
package dev.weir.broker.schemas;

import org.jspecify.annotations.NullMarked;
