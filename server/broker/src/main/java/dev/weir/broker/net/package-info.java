/** The Kafka listener: frames in, responses out, in order and within bounds. Each connection belongs to one shard. */
@NullMarked
package dev.weir.broker.net;

import org.jspecify.annotations.NullMarked;
