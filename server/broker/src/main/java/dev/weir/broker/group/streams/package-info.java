/**
 * Groups of Kafka Streams applications that use the protocol of KIP-1071. The members send their topology. The coordinator works out
 * its tasks and internal topics, and assigns the tasks, which members reach by the same steps as consumers do. Handlers run on the
 * connection's shard, and everything else belongs to the coordinator's loop.
 */
@NullMarked
package dev.weir.broker.group.streams;

import org.jspecify.annotations.NullMarked;
