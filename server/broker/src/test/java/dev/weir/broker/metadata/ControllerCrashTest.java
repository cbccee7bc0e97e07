package dev.weir.broker.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.fakes.FakeDataLane;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ControllerCrashTest {
    private final Set<Long> producerIds = new HashSet<>();
    private final Map<TopicId, Integer> promisedPartitions = new HashMap<>();
    private final Set<String> mayBeDeleted = new HashSet<>();
    private final Map<TopicId, String> names = new HashMap<>();
    private final Set<TopicId> promisedGone = new HashSet<>();
    private ControllerRig rig;

    @Property(tries = 200, shrinking = ShrinkingMode.OFF)
    void afterAnyCrashesTheLanesHoldExactlyWhatWasPromised(@ForAll long seed) {
        new ControllerCrashTest().run(seed);
    }

    private void run(long seed) {
        rig = new ControllerRig(seed).restart();
        for (int step = 0; step < 600; step++) {
            act(rig.sim.random());
        }
        rig.lanes.values().forEach(lane -> lane.answerWith(ProposalOutcome.APPLIED));
        rig.table.answerWith(ProposalOutcome.APPLIED);
        rig.restart();

        Catalog catalog = rig.controller.catalog();
        rig.lanes.forEach((id, lane) -> assertThat(lane.partitions()).isEqualTo(placedOn(id, catalog)));
        promisedGone.forEach(id -> assertThat(catalog.topic(id)).isNull());
        promisedPartitions.forEach((id, count) -> {
            if (catalog.topic(id) == null) {
                assertThat(mayBeDeleted).contains(names.get(id));
            } else {
                assertThat(catalog.topic(id).lanes()).hasSizeGreaterThanOrEqualTo(count);
            }
        });
        List<Byte> types = new ArrayList<>();
        rig.table.forEach((key, value) -> types.add(key[0]));
        assertThat(types)
                .as("topic records, with no tombstone left")
                .filteredOn(type -> type == 3)
                .hasSameSizeAs(catalog.topics());
    }

    private void act(Random random) {
        String name = "t" + random.nextInt(8);
        FakeDataLane lane = rig.lane(2 + random.nextInt(2));
        switch (random.nextInt(60)) {
            case 0, 1, 2 -> post(ControllerRig.newTopic(name, 1 + random.nextInt(3)));
            case 3, 4 -> post(new AddPartitions(name, 2 + random.nextInt(6), null));
            case 5, 6 -> {
                String victim = "t" + random.nextInt(4);
                mayBeDeleted.add(victim);
                post(DeleteTopic.named(victim));
            }
            case 7 ->
                rig.controller.takeProducerId(id ->
                        id.ifPresent(given -> assertThat(producerIds.add(given)).isTrue()));
            case 8 -> assertThat(rig.beginRestart()).isNotCompletedExceptionally();
            case 9 -> lane.answerWith(random.nextBoolean() ? ProposalOutcome.OFFLINE : ProposalOutcome.DISK_FULL);
            case 10, 11, 12 -> lane.answerWith(ProposalOutcome.APPLIED);
            case 13 ->
                rig.table.answerWith(random.nextInt(4) == 0 ? ProposalOutcome.DISK_FULL : ProposalOutcome.APPLIED);
            case 14, 15 -> rig.sim.skip(500);
            default -> rig.sim.step();
        }
    }

    private void post(TopicChange change) {
        rig.controller.change(List.of(change), false, results -> {
            TopicRecord topic = results.get(0).topic();
            if (topic != null && topic.deleted()) {
                promisedGone.add(topic.id());
            } else if (topic != null) {
                assertThat(rig.controller.catalog().topic(topic.id())).isNotNull();
                promisedPartitions.put(topic.id(), topic.lanes().size());
                names.put(topic.id(), topic.name());
            }
        });
    }

    private static Map<TopicId, List<Integer>> placedOn(LaneId lane, Catalog catalog) {
        Map<TopicId, List<Integer>> placed = new HashMap<>();
        for (Topic topic : catalog.topics()) {
            IntStream.range(0, topic.lanes().size())
                    .filter(index -> topic.lanes().get(index).equals(lane))
                    .forEach(index -> placed.computeIfAbsent(topic.id(), id -> new ArrayList<>())
                            .add(index));
        }
        return placed;
    }
}
