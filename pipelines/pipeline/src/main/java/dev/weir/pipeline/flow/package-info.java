/**
 * How work moves through a pipeline. Stages pass {@link dev.weir.pipeline.flow.KeyedBatch}s forward, and outcomes travel back
 * through {@link dev.weir.pipeline.flow.AckHandler}s. A message that an output refuses keeps its place in its key's queue
 * until something upstream says whether to retry or abandon it, which is how order survives failures and wrappers.
 *
 * <p>One thread owns all of this state and is told the time. Only the work given to {@link
 * dev.weir.pipeline.flow.WorkerThreads} runs elsewhere. Internal.
 */
@NullMarked
package dev.weir.pipeline.flow;

import org.jspecify.annotations.NullMarked;
