/** The least that a server can do for a Kafka producer, which shows what the client and the machine allow. */
@NullMarked
package dev.weir.bench.bare;

import org.jspecify.annotations.NullMarked;
