/** What the console asks of a cluster. It uses the stock clients alone, so any Kafka-protocol cluster will do. */
@NullMarked
package dev.weir.console.kafka;

import org.jspecify.annotations.NullMarked;
