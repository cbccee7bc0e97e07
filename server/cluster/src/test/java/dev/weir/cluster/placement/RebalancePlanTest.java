package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.partition.PartitionWeight;
import dev.weir.nodesettings.Endpoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RebalancePlanTest {
    private static ClusterLayout layoutOf(int nodes, int racks, int shards) {
        var empty = new ClusterLayout(
                IntStream.rangeClosed(1, nodes)
                        .mapToObj(id -> new NodeRecord(
                                id,
                                new Endpoint("host" + id, 9093),
                                id,
                                racks == 0 ? null : "rack" + id % racks,
                                shards,
                                false))
                        .toList(),
                List.of(new LaneRecord(LaneId.METADATA, LaneRecord.Role.METADATA, 1, List.of(1), false, 0)),
                List.of());
        return LanePlacement.of(empty, LaneNeeds.NONE);
    }

    private static List<LaneId> dataLanes(ClusterLayout layout) {
        return layout.lanes().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.DATA)
                .map(LaneRecord::id)
                .toList();
    }

    private static Topic topic(int number, List<LaneId> lanes) {
        return new Topic(new TopicId(1, number), "topic" + number, lanes, Map.of(), null);
    }

    private static List<Topic> after(List<RebalancePlan.Move> moves, List<Topic> topics) {
        return topics.stream()
                .map(topic -> {
                    List<LaneId> lanes = new ArrayList<>(topic.lanes());
                    moves.stream()
                            .filter(move -> move.topic().equals(topic))
                            .forEach(move -> lanes.set(move.index(), move.to().lane()));
                    return new Topic(topic.id(), topic.name(), lanes, Map.of(), null);
                })
                .toList();
    }

    private static void assertLedEvenly(List<LaneId> partitions, ClusterLayout layout) {
        LongSummaryStatistics led = layout.nodes().stream()
                .mapToLong(node -> partitions.stream()
                        .filter(lane -> layout.lane(lane).replicaNodeIds().get(0) == node.id())
                        .count())
                .summaryStatistics();
        assertThat(led.getMax() - led.getMin()).isLessThanOrEqualTo(1);
    }

    @Property(tries = 60)
    void everyTopicEndsUpLedEvenlyAndThenStays(@ForAll long seed) {
        Random random = new Random(seed);
        ClusterLayout layout = layoutOf(random.nextInt(3, 8), random.nextInt(4), random.nextInt(1, 17));
        List<LaneId> lanes = dataLanes(layout);
        List<Topic> topics = IntStream.range(0, 8)
                .mapToObj(number -> topic(
                        number,
                        random.ints(random.nextInt(1, 30), 0, 2)
                                .mapToObj(lanes::get)
                                .toList()))
                .toList();

        List<Topic> balanced = after(RebalancePlan.of(layout, topics, Map.of(), false), topics);

        balanced.forEach(topic -> assertLedEvenly(topic.lanes(), layout));
        assertThat(RebalancePlan.of(layout, balanced, Map.of(), false)).isEmpty();
    }

    @Test
    void topicsOfOnePartitionAreSpreadBetweenThem() {
        ClusterLayout layout = layoutOf(4, 0, 1);
        List<Topic> topics = IntStream.range(0, 12)
                .mapToObj(number -> topic(number, dataLanes(layout).subList(0, 1)))
                .toList();

        List<RebalancePlan.Move> moves = RebalancePlan.of(layout, topics, Map.of(), false);

        assertThat(moves).hasSize(9);
        assertLedEvenly(
                after(moves, topics).stream().map(topic -> topic.lanes().get(0)).toList(), layout);
    }

    @Test
    void busyPartitionsOfOneNodeChangePlacesWithQuietOnes() {
        ClusterLayout layout = layoutOf(3, 0, 1);
        List<LaneId> lanes = dataLanes(layout);
        Topic topic = topic(
                0, IntStream.range(0, 9).mapToObj(index -> lanes.get(index / 3)).toList());
        Map<PartitionId, PartitionWeight> loads = IntStream.range(0, 3)
                .boxed()
                .collect(Collectors.toMap(
                        index -> new PartitionId(topic.id(), index), index -> new PartitionWeight(1, 5_000_000)));

        List<Topic> balanced = after(RebalancePlan.of(layout, List.of(topic), loads, true), List.of(topic));

        assertThat(balanced.get(0).lanes().subList(0, 3)).doesNotHaveDuplicates();
        assertLedEvenly(balanced.get(0).lanes(), layout);
        assertThat(RebalancePlan.of(layout, balanced, loads, true)).isEmpty();
    }

    @Test
    void whatAnOperatorHasAssignedMovesOnlyOnRequest() {
        ClusterLayout layout = LanePlacement.of(layoutOf(3, 0, 1), new LaneNeeds(Set.of(), Set.of(List.of(1, 2, 3))));
        List<Topic> topics = List.of(topic(
                0, Collections.nCopies(3, layout.pinnedTo(List.of(1, 2, 3)).id())));

        assertThat(RebalancePlan.of(layout, topics, Map.of(), false)).isEmpty();
        assertThat(RebalancePlan.of(layout, topics, Map.of(), true)).hasSize(2);
    }
}
