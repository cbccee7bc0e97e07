package dev.weir.broker.metadata;

import static dev.weir.broker.fakes.ControllerRig.newTopic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.fakes.FakeDataLane;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.memory.StateBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.junit.jupiter.api.Test;

class ControllerTopicsTest {
    private final ControllerRig rig = new ControllerRig(1).restart();

    @Test
    void settingsThatAnOlderNodeCannotReadWaitForItsUpgrade() {
        var validating = Map.of("confluent.value.schema.validation", "true");
        var keys = Map.of("confluent.key.schema.validation", "false");
        rig.change(newTopic("plain", 1), new CreateTopic("early", 1, 1, validating));
        rig.table.setPeersAreUpgraded(false);
        assertThat(rig.change(
                        new CreateTopic("late", 1, 1, validating),
                        new ConfigureTopic("plain", current -> keys),
                        new ConfigureTopic("early", current -> current),
                        newTopic("other", 1)))
                .containsExactly(Errors.INVALID_CONFIG, Errors.INVALID_CONFIG, Errors.NONE, Errors.NONE);
        assertThat(rig.topic("late")).isNull();
        assertThat(configureGroup("share.auto.offset.reset").message())
                .startsWith("share.auto.offset.reset can be set once every node");
        assertThat(configureGroup("streams.num.standby.replicas").error()).isEqualTo(Errors.INVALID_CONFIG);
        assertThat(rig.controller.resourceSettings()).isEmpty();
        assertThat(configureGroup("consumer.session.timeout.ms").error()).isEqualTo(Errors.NONE);

        rig.table.setPeersAreUpgraded(true);
        assertThat(rig.change(new ConfigureTopic("plain", current -> keys))).containsExactly(Errors.NONE);
        assertThat(configureGroup("streams.num.standby.replicas").error()).isEqualTo(Errors.NONE);
    }

    private ApiError configureGroup(String setting) {
        List<ApiError> answers = new ArrayList<>();
        rig.controller.changeSettings(
                new ConfigResource(ConfigResource.Type.GROUP, "g"),
                current -> Map.of(setting, "1"),
                false,
                answers::add);
        rig.sim.settle();
        return answers.get(0);
    }

    @Test
    void aTopicAppearsOnlyOnceEveryLaneHoldsIt() {
        rig.lane(3).answerWith(ProposalOutcome.DISK_FULL);
        List<Errors> result = rig.change(newTopic("a", 2));
        rig.sim.advance(5_000);
        assertThat(result).isEmpty();
        assertThat(rig.topic("a")).isNull();

        rig.lane(3).answerWith(ProposalOutcome.APPLIED);
        rig.sim.advance(1_000);
        assertThat(result).containsExactly(Errors.NONE);
        assertThat(rig.lane(3).partitions())
                .containsExactly(Map.entry(rig.topic("a").id(), List.of(1)));
    }

    @Test
    void partitionsGoToTheEmptiestLanesAndEachTopicIsSpreadEvenly() {
        rig.change(newTopic("a", 3), newTopic("b", 1));
        rig.shards = 3;
        rig.restart().change(newTopic("c", 4), new AddPartitions("a", 5, null));

        assertThat(rig.topic("b").lanes()).map(LaneId::number).containsExactly(3);
        assertThat(rig.topic("c").lanes()).map(LaneId::number).containsExactly(4, 2, 3, 4);
        assertThat(rig.topic("a").lanes()).map(LaneId::number).containsExactly(2, 3, 2, 4, 3);
    }

    @Test
    void fiveThousandTopicsTakeOneWriteAndOneCommandForEachLane() {
        int writes = rig.table.writes();
        var changes =
                IntStream.range(0, 5_000).mapToObj(i -> newTopic("t" + i, 2)).toArray(TopicChange[]::new);
        assertThat(rig.change(changes)).hasSize(5_000).containsOnly(Errors.NONE);
        assertThat(rig.table.writes()).isEqualTo(writes + 1);
        assertThat(rig.lanes.values()).map(FakeDataLane::commands).containsOnly(1);
    }

    @Test
    void requestsThatWaitShareAWriteAndSeeEachOther() {
        int writes = rig.table.writes();
        var results = List.of(
                rig.post(newTopic("a.b", 1)),
                rig.post(newTopic("a.b", 1)),
                rig.post(newTopic("a_b", 1)),
                rig.post(newTopic("c", 1)));
        rig.sim.settle();
        assertThat(results)
                .map(result -> result.get(0))
                .containsExactly(Errors.NONE, Errors.TOPIC_ALREADY_EXISTS, Errors.INVALID_TOPIC_EXCEPTION, Errors.NONE);
        assertThat(rig.table.writes()).isEqualTo(writes + 1);
    }

    @Test
    void aFullDiskRefusesCreationWithoutATraceButAllowsDeletion() {
        rig.change(newTopic("old", 2));
        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        List<Errors> first = rig.post(newTopic("a", 1), newTopic("old", 1));
        List<Errors> repeat = rig.post(newTopic("a", 1));
        assertThat(rig.change(DeleteTopic.named("old"))).containsExactly(Errors.NONE);
        assertThat(first).containsExactly(Errors.KAFKA_STORAGE_ERROR, Errors.TOPIC_ALREADY_EXISTS);
        assertThat(repeat).containsExactly(Errors.KAFKA_STORAGE_ERROR);

        rig.table.answerWith(ProposalOutcome.APPLIED);
        assertThat(rig.change(newTopic("a", 1))).containsExactly(Errors.NONE);
    }

    @Test
    void aLaneThatWasOfflineLearnsOfADeletionAtTheNextStart() {
        rig.change(newTopic("a", 2));
        TopicId first = rig.topic("a").id();
        rig.lane(3).answerWith(ProposalOutcome.OFFLINE);
        rig.change(DeleteTopic.withId(first));
        rig.change(newTopic("a", 2));
        assertThat(rig.deleted).containsExactly(first);
        assertThat(rig.topic("a").lanes()).containsOnly(new LaneId(2));
        int records = rig.table.size();

        rig.lane(3).answerWith(ProposalOutcome.APPLIED);
        rig.restart();
        assertThat(rig.lane(3).partitions()).isEmpty();
        assertThat(rig.table.size()).isEqualTo(records - 1);
        assertThat(rig.topic("a").id()).isNotEqualTo(first);
    }

    @Test
    void partitionsAreBoundedForEachRequestAndForTheCluster() {
        assertThat(rig.change(newTopic("a", Integer.MAX_VALUE), newTopic("b", Integer.MAX_VALUE)))
                .containsOnly(Errors.POLICY_VIOLATION);
        for (int i = 0; i < 10; i++) {
            assertThat(rig.change(newTopic("t" + i, 10_000))).containsExactly(Errors.NONE);
        }
        assertThat(rig.change(newTopic("a", 1), new AddPartitions("t0", 10_001, null)))
                .containsOnly(Errors.POLICY_VIOLATION);
    }

    @Test
    void theLimitOnPartitionsSaysThatItIsTheClusters() {
        LaneId lane = new LaneId(2);
        MetadataBatch draft = new MetadataBatch(
                new TopicIndex(),
                new LaneChoice(Map.of(lane, 1), List.of(lane), ClusterLayout.EMPTY),
                null,
                0,
                StateBudget.unlimited(),
                true);

        assertThat(draft.checkRoomFor(100_001, 1, List.of()).message())
                .startsWith("The cluster has 0 partitions and may have 100000");
    }
}
