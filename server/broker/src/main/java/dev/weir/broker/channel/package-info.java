/** The node's end of the admin channel. */
@NullMarked
package dev.weir.broker.channel;

import org.jspecify.annotations.NullMarked;
