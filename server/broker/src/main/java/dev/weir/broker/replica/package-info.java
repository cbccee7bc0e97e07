/** The APIs about where replicas are and who leads them. Weir places lanes itself, so none of them moves anything. */
@NullMarked
package dev.weir.broker.replica;

import org.jspecify.annotations.NullMarked;
