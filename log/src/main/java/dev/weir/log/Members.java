package dev.weir.log;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * The copies of a lane that vote.
 *
 * @param former the voters before a change that is under way, a majority of whom must agree too; otherwise empty
 */
public record Members(List<Member> voters, List<Member> former) {
    public static final Members NONE = new Members(List.of(), List.of());

    public Members {
        voters = List.copyOf(voters);
        former = List.copyOf(former);
    }

    public static Members only(Member member) {
        return new Members(List.of(member), List.of());
    }

    public static Members readFrom(ByteBuffer in) {
        return new Members(readList(in), readList(in));
    }

    private static List<Member> readList(ByteBuffer in) {
        return Stream.generate(() -> new Member(in.getInt(), in.getInt()))
                .limit(in.getInt())
                .toList();
    }

    public int encodedBytes() {
        return 2 * Integer.BYTES * (1 + voters.size() + former.size());
    }

    public void writeTo(ByteBuffer out) {
        for (List<Member> list : List.of(voters, former)) {
            out.putInt(list.size());
            list.forEach(member -> out.putInt(member.node()).putInt(member.token()));
        }
    }
}
