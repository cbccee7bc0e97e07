/** The contract between a connection and the handler of one Kafka API. */
@NullMarked
package dev.weir.broker.api;

import org.jspecify.annotations.NullMarked;
