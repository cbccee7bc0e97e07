package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.peer.HandshakeResult;
import dev.weir.cluster.peer.PeerHandshake;
import dev.weir.cluster.recovery.LostDirectories;
import dev.weir.log.disk.DataDirectory;
import dev.weir.nodesettings.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
        var hello = new PeerHandshake("", 2, 7, 0, 1, "1@a:9093,2@b:9093", List.of());
        try (DataDirectory directory = DataDirectory.open(path, 1)) {
            directory.join(directory.clusterId());
            var admissions = new PeerAdmissions(
                    directory, new LostDirectories(directory), 0, peers, () -> layout, () -> layoutIsCurrent, () -> {});

            assertThat(admissions.admit(hello, null).kind()).isEqualTo(HandshakeResult.Kind.WAIT);
            layoutIsCurrent = true;
            assertThat(admissions.admit(hello, null).kind()).isEqualTo(HandshakeResult.Kind.JOIN);
        }
    }

    @Test
    void aLostDirectoryIsLearntFromAPeerAndStaysBarredAfterARestart(@TempDir Path path) throws IOException {
        try (DataDirectory directory = DataDirectory.open(path, 1)) {
            directory.join(directory.clusterId());
            PeerAdmissions admissions = started(directory);
            assertThat(verdictOn(admissions, directory, 3, List.of())).isEqualTo(HandshakeResult.Kind.LINK);
            assertThat(verdictOn(admissions, directory, 2, List.of(3L))).isEqualTo(HandshakeResult.Kind.LINK);

            admissions = started(directory);
            assertThat(admissions.helloTo(2).lost()).containsExactly(3L);
            assertThat(verdictOn(admissions, directory, 3, List.of())).isEqualTo(HandshakeResult.Kind.LOST);
            List<Long> own = List.of(directory.directoryId());
            assertThat(verdictOn(admissions, directory, 3, own)).isEqualTo(HandshakeResult.Kind.REFUSE);
            assertThat(admissions.refusal()).as("on the word of a lost node").isEmpty();

            assertThat(verdictOn(admissions, directory, 2, own)).isEqualTo(HandshakeResult.Kind.WAIT);
            assertThat(started(directory).refusal().orElseThrow()).contains("recovered without node 1");
        }
    }

    private static PeerAdmissions started(DataDirectory directory) throws IOException {
        var lost = new LostDirectories(directory);
        lost.load();
        return new PeerAdmissions(
                directory,
                lost,
                0,
                new TreeMap<>(Map.of(1, new Endpoint("a", 9093))),
                () -> ClusterLayout.EMPTY,
                () -> true,
                () -> {});
    }

    /** The caller's directory id is its node id. */
    private static HandshakeResult.Kind verdictOn(
            PeerAdmissions admissions, DataDirectory own, int caller, List<Long> lost) {
        return admissions
                .admit(
                        new PeerHandshake(own.clusterId(), caller, caller, 0, 1, "1@a:9093,2@b:9093,3@c:9093", lost),
                        null)
                .kind();
    }
}
