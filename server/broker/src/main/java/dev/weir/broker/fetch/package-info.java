/**
 * Fetch without polling.
 *
 * <p>A {@link dev.weir.broker.fetch.FetchSession} and the {@link dev.weir.broker.fetch.FetchCoordinator} of each of
 * its requests belong to the connection's shard. Each shard that owns some of the session's partitions has a {@link
 * dev.weir.broker.fetch.FetchWorker}, with a cursor for each partition. The two sides share no state: they exchange
 * immutable messages through a {@link dev.weir.broker.fetch.WorkerLink}, and record bytes change owner with the
 * message that carries them.
 */
@NullMarked
package dev.weir.broker.fetch;

import org.jspecify.annotations.NullMarked;
