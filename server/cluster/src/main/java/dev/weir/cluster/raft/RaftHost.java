package dev.weir.cluster.raft;

import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.loop.ByteRateLimiter;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What the Raft groups of one node share.
 *
 * @param clusterId is known by the time a lane opens
 * @param blocking never queues a job behind another
 * @param diskHangs does not block
 * @param journalBytes the most journal that a leader keeps for a replica that is behind
 */
public record RaftHost(
        Supplier<String> clusterId,
        LaneStorage storage,
        PeerNetwork network,
        Executor blocking,
        Duration electionTimeout,
        LongSupplier journalBytes,
        ByteRateLimiter copies,
        BooleanSupplier diskHangs) {}
