/** What the console asks of a cluster. It uses kafka-clients alone, so any Kafka-protocol cluster will do. */
@NullMarked
package dev.weir.console.kafka;

import org.jspecify.annotations.NullMarked;
