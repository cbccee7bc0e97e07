package dev.weir.cluster.raft;

import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.segment.SegmentCopy;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** The segment files of a lane's other replicas, from which a damaged one is repaired. */
final class PeerSegments {
    private static final long READ_TIMEOUT_MILLIS = 30_000;

    private PeerSegments() {}

    /** By a name for the log. Reading them blocks. */
    static Map<String, SegmentCopy.Source> of(RaftHost host, LaneId lane, RaftVoters members) {
        Map<String, SegmentCopy.Source> sources = new LinkedHashMap<>();
        Stream.concat(members.voters().stream(), members.former().stream())
                .map(RaftVoter::node)
                .filter(node -> node != host.network().self())
                .forEach(node -> sources.put(
                        "node " + node,
                        (file, position, maxBytes) -> read(
                                host,
                                node,
                                PeerCall.READ_SEGMENT,
                                FieldPayloads.write(out -> out.int32(lane.number())
                                        .string(file)
                                        .int64(position)
                                        .int32(maxBytes)),
                                nanos -> {
                                    LockSupport.parkNanos(nanos);
                                    return true;
                                })));
        return sources;
    }

    /** Asks for one piece of a file, and then has the caller wait out the node's rate. That returns false to cancel. */
    static ByteBuffer read(RaftHost host, int node, PeerCall call, PeerPayload request, LongPredicate waitsNanos)
            throws IOException {
        long startedNanos = host.network().nowNanos();
        ByteBuffer piece;
        try {
            piece = host.network()
                    .call(node, call, request, READ_TIMEOUT_MILLIS)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
        }
        long rate = host.copies().bytesPerSecond();
        long freeAtNanos = host.copies().freeAtNanosAfter(piece.remaining(), startedNanos);
        // In steps, since at a low rate the wait is long, and the rate may be raised meanwhile.
        do {
            if (!waitsNanos.test(Math.min(freeAtNanos - host.network().nowNanos(), TimeUnit.SECONDS.toNanos(1)))) {
                throw new InterruptedIOException("the copy was cancelled");
            }
        } while (freeAtNanos - host.network().nowNanos() > 0
                && rate == host.copies().bytesPerSecond());
        return piece;
    }
}
