package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LanePlacementTest {
    private static NodeRecord node(int id, String rack) {
        return new NodeRecord(id, new Endpoint("host" + id, 9093), id, rack, 2, false);
    }

    private static ClusterLayout founded(List<NodeRecord> nodes, List<LaneRecord> lanes) {
        return new ClusterLayout(
                nodes,
                lanes.stream()
                        .map(lane -> new LaneRecord(
                                lane.id(), lane.role(), lane.replicationFactor(), lane.replicaNodeIds(), false, 0))
                        .toList(),
                List.of());
    }

    @Property(tries = 40)
    void asNodesComeAndGoReplicasSpanRacksSpreadEvenlyAndThenStay(@ForAll long seed) {
        Random random = new Random(seed);
        int racks = random.nextInt(5);
        List<NodeRecord> nodes = new ArrayList<>();
        List<LaneRecord> lanes =
                List.of(new LaneRecord(LaneId.METADATA, LaneRecord.Role.METADATA, 1, List.of(1), false, 0));
        for (int id = 1; id <= 8; id++) {
            nodes.add(node(id, racks == 0 ? null : "rack" + random.nextInt(racks)));
            if (nodes.size() > 5 && random.nextBoolean()) {
                nodes.remove(1 + random.nextInt(nodes.size() - 1));
            }
            var factors = new LaneNeeds(nodes.size() >= 5 ? Set.of(1, 5) : Set.of(1), Set.of());
            ClusterLayout placed = founded(
                    nodes, LanePlacement.of(founded(nodes, lanes), factors).lanes());
            lanes = placed.lanes();

            assertThat(LanePlacement.of(placed, factors)).isEqualTo(placed);
            for (int factor : factors.factors()) {
                assertThat(lanes.stream()
                                .filter(lane ->
                                        lane.role() == LaneRecord.Role.DATA && lane.replicationFactor() == factor)
                                .map(lane -> lane.replicaNodeIds().get(0)))
                        .as("every node leads a lane of %d", factor)
                        .containsAll(nodes.stream().map(NodeRecord::id).toList());
            }
            for (LaneRecord lane : lanes.subList(1, lanes.size())) {
                assertThat(lane.replicaNodeIds())
                        .doesNotHaveDuplicates()
                        .isSubsetOf(nodes.stream().map(NodeRecord::id).toList());
                if (racks > 0) {
                    assertThat(lane.replicaNodeIds().stream()
                                    .map(node -> placed.node(node).rack())
                                    .distinct())
                            .hasSize((int) Math.min(
                                    lane.replicationFactor(),
                                    nodes.stream()
                                            .map(NodeRecord::rack)
                                            .distinct()
                                            .count()));
                }
            }
            if (racks == 0) {
                assertEven(placed);
            }
        }
    }

    private static void assertEven(ClusterLayout layout) {
        layout.lanes().stream()
                .collect(Collectors.groupingBy(lane -> lane.role() + " " + lane.replicationFactor()))
                .forEach((kind, alike) -> {
                    LongSummaryStatistics load = layout.nodes().stream()
                            .mapToLong(node -> alike.stream()
                                    .filter(lane -> lane.replicaNodeIds().contains(node.id()))
                                    .count())
                            .summaryStatistics();
                    assertThat(load.getMax() - load.getMin()).as(kind).isLessThanOrEqualTo(1);
                });
    }
}
