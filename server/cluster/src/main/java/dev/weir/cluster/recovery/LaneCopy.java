package dev.weir.cluster.recovery;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.raft.JournalEnd;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a survivor has of a lane. The term is its member's, which may be later than that of its last entry. */
public record LaneCopy(LaneId lane, RaftVoter member, int term, boolean leads, RaftVoters members, JournalEnd end) {
    /** The last is the most up to date, and has every entry that any of the others knows to be committed. */
    static final Comparator<LaneCopy> BEST_LAST = Comparator.comparing(LaneCopy::end, JournalEnd.ORDER)
            .thenComparing(LaneCopy::votes)
            .thenComparing(LaneCopy::node, Comparator.reverseOrder());

    /** Blocks. */
    public static LaneCopy of(Replica replica) throws IOException {
        ReplicaStatus status = replica.status();
        return new LaneCopy(
                replica.id(), replica.member(), status.term(), status.leads(), status.members(), replica.journalEnd());
    }

    int node() {
        return member.node();
    }

    boolean isEmpty() {
        return members.equals(RaftVoters.NONE);
    }

    private boolean votes() {
        return members.voters().contains(member) || members.former().contains(member);
    }

    /** Whether these copies, of which it is one, could elect it. */
    boolean canWinAmong(List<LaneCopy> copies) {
        List<RaftVoter> granting = copies.stream()
                .filter(other -> JournalEnd.ORDER.compare(other.end, end) <= 0)
                .map(LaneCopy::member)
                .toList();
        return votes()
                && Stream.of(members.voters(), members.former())
                        .allMatch(half -> half.isEmpty()
                                || half.stream().filter(granting::contains).count() > half.size() / 2);
    }

    void writeTo(FieldWriter out) {
        out.int32(lane.number())
                .int32(member.node())
                .int32(member.token())
                .int32(term)
                .bool(leads);
        out.bytes(FieldPayloads.bytesOf(members.encodedBytes(), members::writeTo));
        out.int32(end.term()).int64(end.index()).int64(end.writtenMillis());
    }

    static LaneCopy readFrom(FieldReader in) {
        return new LaneCopy(
                new LaneId(in.int32()),
                new RaftVoter(in.int32(), in.int32()),
                in.int32(),
                in.bool(),
                RaftVoters.readFrom(ByteBuffer.wrap(in.bytes())),
                new JournalEnd(in.int32(), in.int64(), in.int64()));
    }
}
