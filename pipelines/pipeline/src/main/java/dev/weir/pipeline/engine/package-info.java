/**
 * Admits source records into the stages, tracks their acknowledgements, and drains partitions. It is owned by the flow's
 * thread, except for {@link dev.weir.pipeline.engine.EngineIntake}, its partition handles and their {@code PartitionLoad}, through which
 * inputs reach it from theirs. Internal.
 */
@NullMarked
package dev.weir.pipeline.engine;

import org.jspecify.annotations.NullMarked;
