package dev.weir.log;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * The copies of a lane that vote.
 *
 * @param former the voters before a change that is under way, a majority of whom must agree too; otherwise empty
 */
public record RaftVoters(List<RaftVoter> voters, List<RaftVoter> former) {
    public static final RaftVoters NONE = new RaftVoters(List.of(), List.of());

    public RaftVoters {
        voters = List.copyOf(voters);
        former = List.copyOf(former);
    }

    public static RaftVoters only(RaftVoter member) {
        return new RaftVoters(List.of(member), List.of());
    }

    public static RaftVoters readFrom(ByteBuffer in) {
        return new RaftVoters(readList(in), readList(in));
    }

    private static List<RaftVoter> readList(ByteBuffer in) {
        return Stream.generate(() -> new RaftVoter(in.getInt(), in.getInt()))
                .limit(in.getInt())
                .toList();
    }

    public int encodedBytes() {
        return 2 * Integer.BYTES * (1 + voters.size() + former.size());
    }

    public void writeTo(ByteBuffer out) {
        for (List<RaftVoter> list : List.of(voters, former)) {
            out.putInt(list.size());
            list.forEach(member -> out.putInt(member.node()).putInt(member.token()));
        }
    }
}
