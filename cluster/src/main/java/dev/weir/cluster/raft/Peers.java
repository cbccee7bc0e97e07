package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import dev.weir.log.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JRaft's names for members. They hold no address, so a node can move. */
final class Peers {
    private Peers() {}

    static PeerId of(Member member) {
        return new PeerId("node", member.node(), member.token());
    }

    static List<PeerId> of(List<Member> members) {
        return members.stream().map(Peers::of).collect(Collectors.toCollection(ArrayList::new));
    }

    static Member memberOf(PeerId peer) {
        return new Member(peer.getPort(), peer.getIdx());
    }

    static Member memberOf(String peer) {
        return memberOf(PeerId.parsePeer(peer));
    }

    static List<Member> membersOf(@Nullable List<PeerId> peers) {
        return peers == null ? List.of() : peers.stream().map(Peers::memberOf).toList();
    }

    static List<String> namesOf(List<Member> members) {
        return members.stream().map(member -> of(member).toString()).toList();
    }
}
