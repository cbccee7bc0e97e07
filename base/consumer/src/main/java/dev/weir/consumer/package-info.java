/** Kafka's consumer, with bounds on what compressed records expand to. As with that one, a single thread uses it. */
@NullMarked
package dev.weir.consumer;

import org.jspecify.annotations.NullMarked;
