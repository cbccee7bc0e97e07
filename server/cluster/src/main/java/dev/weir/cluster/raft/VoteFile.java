package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import dev.weir.log.RaftVoter;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.SealedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which member a lane's directory is, its term, and whom it voted for. Synced before JRaft acts on it. */
final class VoteFile implements RaftMetaStorage {
    private static final Logger LOG = LoggerFactory.getLogger(VoteFile.class);
    private static final int BYTES = 3 * Integer.BYTES + Long.BYTES;

    private final Disk disk;
    private final Path path;
    private final int token;
    private volatile long term;
    private PeerId votedFor;

    private VoteFile(Disk disk, Path path, int token, long term, PeerId votedFor) {
        this.disk = disk;
        this.path = path;
        this.token = token;
        this.term = term;
        this.votedFor = votedFor;
    }

    static void create(Disk disk, Path path, int token, long term) throws IOException {
        new VoteFile(disk, path, token, term, PeerId.emptyPeer()).write(term, PeerId.emptyPeer());
    }

    static VoteFile read(Disk disk, Path path) throws IOException {
        ByteBuffer in = SealedFile.read(disk, path, FileKind.VOTE);
        int token = in.getInt();
        long term = in.getLong();
        RaftVoter voted = new RaftVoter(in.getInt(), in.getInt());
        return new VoteFile(disk, path, token, term, voted.node() == 0 ? PeerId.emptyPeer() : RaftPeerIds.of(voted));
    }

    private void write(long newTerm, PeerId vote) throws IOException {
        RaftVoter voted = RaftPeerIds.memberOf(vote);
        SealedFile.write(
                disk,
                path,
                FileKind.VOTE,
                BYTES,
                out -> out.putInt(token).putLong(newTerm).putInt(voted.node()).putInt(voted.token()));
    }

    int token() {
        return token;
    }

    @Override
    public boolean setTermAndVotedFor(long newTerm, PeerId vote) {
        try {
            write(newTerm, vote);
        } catch (IOException failure) {
            LOG.warn("This node cannot vote until it can write {}: {}", path, failure.getMessage());
            return false;
        } finally {
            // JRaft goes on in the new term either way.
            term = newTerm;
        }
        votedFor = vote;
        return true;
    }

    @Override
    public boolean setTerm(long newTerm) {
        return setTermAndVotedFor(newTerm, votedFor);
    }

    @Override
    public boolean setVotedFor(PeerId vote) {
        return setTermAndVotedFor(term, vote);
    }

    /** Callable from any thread. */
    @Override
    public long getTerm() {
        return term;
    }

    @Override
    public PeerId getVotedFor() {
        return votedFor;
    }

    @Override
    public boolean init(RaftMetaStorageOptions options) {
        return true;
    }

    @Override
    public void shutdown() {}
}
