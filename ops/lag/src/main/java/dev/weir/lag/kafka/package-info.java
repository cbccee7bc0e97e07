/**
 * Lag of any Kafka-protocol cluster, seen from outside through the stock client. Nothing here joins a group, commits or
 * creates a topic. Only {@link dev.weir.lag.kafka.ClusterLag} is safe to use from several threads.
 */
@NullMarked
package dev.weir.lag.kafka;

import org.jspecify.annotations.NullMarked;
