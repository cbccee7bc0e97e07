package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.broker.catalog.CoordinatorSlots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds this version's archive for {@link StoredClusterTest}. It runs only when it is named; docs/internals/testing.md has the command. */
class StoredClusterWriter {
    @Test
    void writeAnArchiveThatPassesTheChecks(@TempDir Path directory, @TempDir Path scratch, @TempDir Path elsewhere)
            throws Exception {
        Path archive = Archives.OF_A_CLUSTER.next();
        Lanes lanes = writeIntoCheckpoints(directory);

        Set<Path> checkpoints;
        List<Path> groupLanes;
        try (var cluster = new Cluster(directory, Lanes.RARE_CHECKPOINTS)) {
            cluster.startAll();
            checkpoints = lanes.newestCheckpoints();
            groupLanes = replicasHolding(DecidedTransaction.group(Content.JOURNALED), cluster);
            for (Content content : Content.ofACluster("next")) {
                content.write(cluster.first, Content.JOURNALED);
            }
        }
        Lanes.block(groupLanes);
        decideTransactionsAndExpireProducers(directory);
        Lanes.unblock(groupLanes);
        assertThat(lanes.newestCheckpoints())
                .as("checkpoints, since the rest must be only in the journal")
                .isEqualTo(checkpoints);

        Path packed = Archives.pack(directory, scratch);
        StoredClusterTest.check(packed, elsewhere);
        Files.copy(packed, archive);
    }

    private static Lanes writeIntoCheckpoints(Path directory) throws Exception {
        try (var cluster = new Cluster(directory, Lanes.FREQUENT_CHECKPOINTS)) {
            cluster.startAll();
            // The first topic founds the data lanes. One that a move adds takes no new topics, so nothing can pad it.
            cluster.first.clients.createTopic("first", 3, Map.of());
            Lanes lanes = Lanes.of(cluster.directories());
            for (Content content : Content.ofACluster("next")) {
                content.write(cluster.first, Content.CHECKPOINTED);
            }
            lanes.checkpointAllSoFar(cluster.first);
            return lanes;
        }
    }

    /** The slots are dealt out in turn. */
    private static List<Path> replicasHolding(String group, Cluster cluster) throws IOException {
        List<String> coordinators = new ArrayList<>();
        for (JsonNode lane : cluster.status().required("lanes")) {
            if (lane.required("role").asText().equals("coordinator")) {
                coordinators.add(lane.required("lane").asText());
            }
        }
        String lane = coordinators.get(CoordinatorSlots.of(group) % coordinators.size());
        return cluster.directories().stream()
                .map(node -> node.resolve("data/lanes").resolve(lane))
                .toList();
    }

    private static void decideTransactionsAndExpireProducers(Path directory) throws Exception {
        try (var cluster = new Cluster(directory, Lanes.RARE_CHECKPOINTS, "producer_id_expiration_ms=1")) {
            cluster.processes.startAll();
            for (String name : List.of(Content.CHECKPOINTED, Content.JOURNALED)) {
                DecidedTransaction.decide(cluster, name);
                Node.soon().untilAsserted(() -> ReplicatedTopic.checkThatProducersHaveExpired(cluster.first, name));
            }
        }
    }
}
