package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.nodesettings.Endpoint;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WaitLogTest {
    private final ClusterLayout layout = ClusterLayout.EMPTY
            .with(NodeRecord.expected(1, at("a")))
            .with(NodeRecord.expected(2, at("b")))
            .with(NodeRecord.expected(3, at("c")));

    private static Endpoint at(String host) {
        return new Endpoint(host, 9093);
    }

    @Test
    void everyDifferenceBetweenThePeersAndTheMembersIsNamed() {
        assertThat(WaitLog.ofPeers(Map.of(1, at("a"), 2, at("x"), 4, at("d")), 1, layout))
                .contains("--peers differs from the cluster's members, which only 'weir cluster' changes: "
                        + "node 2 is at b:9093, not x:9093; it lacks 3@c:9093; node 4 is not a member");
    }

    @Test
    void aNodeMayMoveItselfAndLeaveOutOneThatIsLeaving() {
        ClusterLayout shrinking = layout.with(new NodeRecord(3, at("c"), 3, null, 1, true));

        assertThat(WaitLog.ofPeers(Map.of(1, at("new"), 2, at("b")), 1, shrinking))
                .isEmpty();
    }
}
