/** The Kafka input and output, each under three of Benthos's names. They work against any Kafka-protocol cluster. */
@NullMarked
package dev.weir.connectors.kafka;

import org.jspecify.annotations.NullMarked;
