package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import dev.weir.log.RaftVoter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JRaft's names for members. They hold no address, so a node can move. */
final class RaftPeerIds {
    private RaftPeerIds() {}

    static PeerId of(RaftVoter member) {
        return new PeerId("node", member.node(), member.token());
    }

    static List<PeerId> of(List<RaftVoter> members) {
        return members.stream().map(RaftPeerIds::of).collect(Collectors.toCollection(ArrayList::new));
    }

    static RaftVoter memberOf(PeerId peer) {
        return new RaftVoter(peer.getPort(), peer.getIdx());
    }

    static RaftVoter memberOf(String peer) {
        return memberOf(PeerId.parsePeer(peer));
    }

    static List<RaftVoter> membersOf(@Nullable List<PeerId> peers) {
        return peers == null
                ? List.of()
                : peers.stream().map(RaftPeerIds::memberOf).toList();
    }

    static List<String> namesOf(List<RaftVoter> members) {
        return members.stream().map(member -> of(member).toString()).toList();
    }
}
