package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import dev.weir.log.LaneId;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.lane.JournalPosition;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.LaneSnapshot;
import dev.weir.log.lane.SnapshotCopy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lane's checkpoints as JRaft's snapshots. A replica that needs one is offered the latest. */
final class RaftSnapshots implements SnapshotStorage {
    private static final Logger LOG = LoggerFactory.getLogger(RaftSnapshots.class);

    private final RaftHost host;
    private final LaneId lane;
    private final Supplier<LaneReplica> replica;
    private final JournalTrimmer trimmer;
    private final Map<Long, LaneSnapshot> offered = new ConcurrentHashMap<>();
    private volatile @Nullable IncomingSnapshot incoming;

    RaftSnapshots(RaftHost host, LaneId lane, Supplier<LaneReplica> replica, JournalTrimmer trimmer) {
        this.host = host;
        this.lane = lane;
        this.replica = replica;
        this.trimmer = trimmer;
    }

    /** Blocks. */
    ByteBuffer read(long offer, String file, long position, int maxBytes) throws IOException {
        LaneSnapshot snapshot = offered.get(offer);
        if (snapshot == null) {
            throw new IOException("the snapshot is no longer offered");
        }
        return snapshot.read(file, position, maxBytes);
    }

    /** Null unless one is being copied to this node. */
    @Nullable
    SnapshotCopy copying() {
        IncomingSnapshot current = incoming;
        return current == null ? null : current.underWay();
    }

    /** For when JRaft has finished with a request to install one, in whatever way. */
    void dropIncoming() {
        IncomingSnapshot current = incoming;
        if (current != null) {
            current.release();
        }
    }

    @Override
    public @Nullable SnapshotReader open() {
        try {
            LaneSnapshot snapshot = replica.get().snapshot();
            if (snapshot.journalPosition().index().equals(JournalIndex.NONE)) {
                snapshot.close();
                return null;
            }
            return new OutgoingSnapshot(snapshot);
        } catch (IOException failure) {
            LOG.error("Cannot read the checkpoint of {}", lane, failure);
            return null;
        }
    }

    @Override
    public SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
        dropIncoming();
        IncomingSnapshot copier = new IncomingSnapshot(host, lane, replica.get(), IncomingSnapshot.Source.parse(uri));
        incoming = copier;
        copier.start();
        return copier;
    }

    @Override
    public SnapshotWriter create() {
        return new Mark();
    }

    @Override
    public SnapshotReader copyFrom(String uri, SnapshotCopierOptions options) {
        throw new UnsupportedOperationException("JRaft copies through startToCopyFrom");
    }

    @Override
    public boolean setFilterBeforeCopyRemote() {
        return true;
    }

    @Override
    public void setSnapshotThrottle(SnapshotThrottle unused) {}

    @Override
    public boolean init(Void options) {
        return true;
    }

    @Override
    public void shutdown() {}

    private final class OutgoingSnapshot extends FilelessSnapshot {
        private final long id = host.storage().salts().nextLong(Long.MAX_VALUE);
        private final JournalPosition journalPosition;

        OutgoingSnapshot(LaneSnapshot snapshot) {
            journalPosition = snapshot.journalPosition();
            offered.put(id, snapshot);
        }

        @Override
        public SnapshotMeta load() {
            return SnapshotMeta.newBuilder()
                    .setLastIncludedIndex(journalPosition.index().value())
                    .setLastIncludedTerm(journalPosition.term())
                    .addAllPeers(RaftPeerIds.namesOf(journalPosition.members().voters()))
                    .addAllOldPeers(
                            RaftPeerIds.namesOf(journalPosition.members().former()))
                    .build();
        }

        @Override
        public String generateURIForCopy() {
            return new IncomingSnapshot.Source(
                            host.network().self(), id, journalPosition.index(), journalPosition.term())
                    .format();
        }

        @Override
        public void close() {
            LaneSnapshot snapshot = offered.remove(id);
            if (snapshot != null) {
                snapshot.close();
            }
        }
    }

    private final class Mark extends SnapshotWriter {
        @Override
        public boolean saveMeta(SnapshotMeta meta) {
            trimmer.advanceMark(meta.getLastIncludedIndex());
            return true;
        }

        @Override
        public boolean addFile(String name, Message meta) {
            return false;
        }

        @Override
        public boolean removeFile(String name) {
            return false;
        }

        @Override
        public String getPath() {
            return "";
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void options) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close(boolean keepDataOnError) {}

        @Override
        public void close() {}
    }
}
