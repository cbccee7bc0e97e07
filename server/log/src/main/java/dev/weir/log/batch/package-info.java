/** Kafka's record batch, version 2: reading its header in place, and checking what a producer sent. */
@NullMarked
package dev.weir.log.batch;

import org.jspecify.annotations.NullMarked;
