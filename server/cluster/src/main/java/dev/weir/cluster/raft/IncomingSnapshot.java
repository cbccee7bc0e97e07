package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.SnapshotCopy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the snapshot that a leader has offered, at no more than the node's rate. */
final class IncomingSnapshot extends SnapshotCopier {
    private static final Logger LOG = LoggerFactory.getLogger(IncomingSnapshot.class);

    /** A leader would otherwise offer again at once what has just failed. */
    private static final long REST_SECONDS = 3;

    private final RaftHost host;
    private final LaneId lane;
    private final LaneReplica replica;
    private final Source source;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final AtomicReference<@Nullable SnapshotCopy> copy = new AtomicReference<>();

    IncomingSnapshot(RaftHost host, LaneId lane, LaneReplica replica, Source source) {
        this.host = host;
        this.lane = lane;
        this.replica = replica;
        this.source = source;
    }

    @Nullable
    SnapshotCopy underWay() {
        return copy.get();
    }

    /** Lets go of the replica's own files, which the copy builds on. */
    void release() {
        SnapshotCopy held = copy.getAndSet(null);
        if (held != null) {
            held.close();
        }
    }

    @Override
    public void start() {
        host.blocking().execute(() -> {
            try {
                SnapshotCopy started = new SnapshotCopy(replica.snapshot(), source.index());
                copy.set(started);
                started.fetch(this::read);
                if (started.copiedBytes() > 0) {
                    LOG.info(
                            "{} has copied {} bytes that it lacked from node {}",
                            lane,
                            started.copiedBytes(),
                            source.node());
                }
            } catch (IOException | RuntimeException failure) {
                // With EIO, JRaft would give the whole replica up.
                setError(RaftError.ECANCELED, "%s", failure.getMessage());
                release();
                if (cancelled.getCount() > 0) {
                    LOG.warn(
                            "{} cannot copy what it lacks from node {}, and will try again: {}",
                            lane,
                            source.node(),
                            failure.getMessage());
                    isCancelledWithin(TimeUnit.SECONDS.toNanos(REST_SECONDS));
                }
            } finally {
                ended.countDown();
            }
        });
    }

    private ByteBuffer read(String file, long position, int maxBytes) throws IOException {
        PeerPayload request = FieldPayloads.write(out -> out.int32(lane.number())
                .int64(source.offer())
                .string(file)
                .int64(position)
                .int32(maxBytes));
        return PeerSegments.read(
                host, source.node(), PeerCall.READ_SNAPSHOT, request, nanos -> !isCancelledWithin(nanos));
    }

    private boolean isCancelledWithin(long nanos) {
        try {
            return cancelled.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            return true;
        }
    }

    @Override
    public void cancel() {
        cancelled.countDown();
    }

    @Override
    public void join() throws InterruptedException {
        ended.await();
    }

    @Override
    public @Nullable SnapshotReader getReader() {
        SnapshotCopy held = copy.get();
        return held == null ? null : new StagedSnapshot(held, source, this::release);
    }

    @Override
    public void close() {}

    /** Where a snapshot is to be had. JRaft carries it as a URI. */
    record Source(int node, long offer, JournalIndex index, int term) {
        String format() {
            return node + "/" + offer + "/" + index.value() + "/" + term;
        }

        static Source parse(String uri) {
            long[] parts = Pattern.compile("/")
                    .splitAsStream(uri)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Source((int) parts[0], parts[1], new JournalIndex(parts[2]), (int) parts[3]);
        }
    }

    /** A snapshot that is staged and verified. */
    static final class StagedSnapshot extends FilelessSnapshot {
        final SnapshotCopy copy;
        final Source source;
        private final Runnable release;

        StagedSnapshot(SnapshotCopy copy, Source source, Runnable release) {
            this.copy = copy;
            this.source = source;
            this.release = release;
        }

        @Override
        public SnapshotMeta load() {
            return SnapshotMeta.newBuilder()
                    .setLastIncludedIndex(source.index().value())
                    .setLastIncludedTerm(source.term())
                    .build();
        }

        @Override
        public String generateURIForCopy() {
            return source.format();
        }

        @Override
        public void close() {
            release.run();
        }
    }
}
