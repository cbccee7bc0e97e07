package dev.weir.broker.admin;

import static dev.weir.broker.admin.AdminRig.metadataOf;
import static dev.weir.broker.admin.AdminRig.topic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import dev.weir.nodesettings.NodeSettings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class AdminMetadataTest {
    private final AdminRig rig =
            new AdminRig(NodeSettings.CATALOG.defaults().with(NodeSettings.DEFAULT_TOPIC_PARTITIONS, 2));

    @Test
    void clientsThatAutoCreateOneTopicShareAWriteAndAreAllToldOfIt() {
        int writes = rig.node.table.writes();
        var calls = Stream.generate(() -> rig.post(metadataOf("a"), 13, MetadataResponseData.class))
                .limit(5)
                .toList();
        rig.node.sim.settle();

        assertThat(calls).allSatisfy(call -> {
            var topic = call.response().topics().find("a");
            assertThat(topic.topicId()).isEqualTo(rig.node.topic("a").id().toUuid());
            assertThat(topic.partitions())
                    .map(partition -> partition.leaderEpoch())
                    .containsExactly(5, 5);
        });
        assertThat(rig.node.table.writes()).isEqualTo(writes + 1);
    }

    @Test
    void whatMayNotBeAutoCreatedSaysWhy() {
        rig.create(false, topic("a.b", 1, 1));
        assertThat(errorOf(rig, metadataOf("a").setAllowAutoTopicCreation(false)))
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(rig, metadataOf("__consumer_offsets"))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(rig, metadataOf("a b"))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        assertThat(errorOf(rig, metadataOf("a_b"))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        rig.node.table.answerWith(ProposalOutcome.DISK_FULL);
        assertThat(errorOf(rig, metadataOf("a"))).isEqualTo(Errors.LEADER_NOT_AVAILABLE);
        assertThat(rig.node.controller.catalog().topics()).hasSize(1);

        AdminRig strict =
                new AdminRig(NodeSettings.CATALOG.defaults().with(NodeSettings.AUTO_CREATE_TOPICS_ENABLED, false));
        assertThat(errorOf(strict, metadataOf("a"))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void aPartitionOnAnOfflineLaneHasNoLeader() {
        rig.create(false, topic("a", 2, 1));
        rig.node.lane(3).answerWith(ProposalOutcome.OFFLINE);
        assertThat(rig.describe(metadataOf("a"), 13).partitions())
                .map(partition -> partition.leaderId() + " " + Errors.forCode(partition.errorCode()) + " "
                        + partition.offlineReplicas())
                .containsExactly("3 NONE []", "-1 LEADER_NOT_AVAILABLE [3]");
    }

    @Test
    void topicsAreFoundByIdFromVersion12() {
        Uuid id = rig.create(false, topic("a", 1, 1)).get(0).topicId();
        assertThat(rig.describe(byId(id), 12).name()).isEqualTo("a");
        assertThat(rig.describe(byId(id), 11).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(errorOf(rig, byId(new Uuid(7, 7)))).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
    }

    @Test
    void anEmptyListMeansEveryTopicOnlyInVersion0() {
        rig.create(false, topic("a", 1, 1));
        assertThat(rig.ask(new MetadataRequestData(), 0, MetadataResponseData.class)
                        .topics())
                .hasSize(1);
        assertThat(rig.ask(new MetadataRequestData(), 1, MetadataResponseData.class)
                        .topics())
                .isEmpty();
    }

    @Test
    void aProducerIdIsGivenOnlyOnceItsBlockIsStored() {
        var request = new InitProducerIdRequestData().setTransactionalId(null);
        rig.node.table.answerWith(ProposalOutcome.DISK_FULL);
        var refused = rig.ask(request, 5, InitProducerIdResponseData.class);
        assertThat(Errors.forCode(refused.errorCode()).exception()).isInstanceOf(RetriableException.class);
        assertThat(refused.producerId()).isEqualTo(-1);

        rig.node.table.answerWith(ProposalOutcome.APPLIED);
        assertThat(Stream.generate(() -> rig.ask(request, 5, InitProducerIdResponseData.class)
                                .producerId())
                        .limit(1_001))
                .doesNotHaveDuplicates()
                .doesNotContain(-1L);
    }

    private static MetadataRequestData byId(Uuid id) {
        return new MetadataRequestData()
                .setTopics(List.of(new MetadataRequestTopic().setName(null).setTopicId(id)));
    }

    private static Errors errorOf(AdminRig rig, MetadataRequestData request) {
        return Errors.forCode(rig.describe(request, 13).errorCode());
    }
}
