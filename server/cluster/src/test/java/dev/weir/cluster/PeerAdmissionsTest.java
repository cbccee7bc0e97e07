package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.peer.HandshakeResult;
import dev.weir.cluster.peer.PeerHandshake;
import dev.weir.log.disk.DataDirectory;
import dev.weir.nodesettings.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerAdmissionsTest {
    private boolean layoutIsCurrent;

    /** A layout that is behind may still expect a node that has long since joined, with another directory. */
    @Test
    void anEmptyNodeIsInvitedOnlyByACurrentLayout(@TempDir Path path) throws IOException {
        NavigableMap<Integer, Endpoint> peers =
                new TreeMap<>(Map.of(1, new Endpoint("a", 9093), 2, new Endpoint("b", 9093)));
        ClusterLayout layout = ClusterLayout.EMPTY.with(NodeRecord.expected(2, peers.get(2)));
        var hello = new PeerHandshake("", 2, 7, 0, 1, "1@a:9093,2@b:9093");
        try (DataDirectory directory = DataDirectory.open(path, 1)) {
            directory.join(directory.clusterId());
            var admissions = new PeerAdmissions(directory, 0, peers, () -> layout, () -> layoutIsCurrent, () -> {});

            assertThat(admissions.admit(hello, null).kind()).isEqualTo(HandshakeResult.Kind.WAIT);
            layoutIsCurrent = true;
            assertThat(admissions.admit(hello, null).kind()).isEqualTo(HandshakeResult.Kind.JOIN);
        }
    }
}
