/** The admin channel, which carries what Kafka's APIs have no place for. {@code docs/reference/admin-channel.md} gives its format. */
@NullMarked
package dev.weir.channel;

import org.jspecify.annotations.NullMarked;
