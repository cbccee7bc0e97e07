/** Internal: acknowledgements above a gap, which Kafka's commits and Kinesis's checkpoints both carry. */
@NullMarked
package dev.weir.connectors.checkpoint;

import org.jspecify.annotations.NullMarked;
