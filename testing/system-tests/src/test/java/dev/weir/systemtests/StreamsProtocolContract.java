package dev.weir.systemtests;

import static dev.weir.systemtests.CountingApplication.PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListStreamsGroupOffsetsSpec;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberAssignment;
import org.apache.kafka.clients.admin.StreamsGroupMemberAssignment.TaskIds;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.GroupSubscribedToTopicException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.CopartitionGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Topology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.StreamsGroupHeartbeatResponse.Status;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.state.HostInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code group.protocol=streams}, through the stock Kafka Streams and on the wire. */
abstract class StreamsProtocolContract extends SharedBroker {
    Admin admin;
    String group;
    CountingApplication application;

    @BeforeEach
    void createTopics(@TempDir Path state) throws Exception {
        admin = broker.clients().admin();
        group = uniqueName();
        application = new CountingApplication(broker.clients(), group, state);
    }

    @AfterEach
    void closeClients() {
        application.close();
        admin.close(Duration.ZERO);
    }

    StreamsGroupDescription describe() throws Exception {
        return admin.describeStreamsGroups(List.of(group)).all().get().get(group);
    }

    StreamsGroupDescription awaitStable(int members) {
        return await().ignoreExceptionsMatching(failure -> failure.getCause() instanceof GroupIdNotFoundException)
                .until(
                        this::describe,
                        now -> now.groupState() == GroupState.STABLE
                                && now.members().size() == members);
    }

    static List<String> namesOf(List<TaskIds> lists) {
        return lists.stream()
                .flatMap(tasks -> tasks.partitions().stream().map(index -> tasks.subtopologyId() + "_" + index))
                .toList();
    }

    static StreamsGroupMemberAssignment shareOf(StreamsGroupDescription described, String instance) {
        return described.members().stream()
                .filter(member -> member.clientId().startsWith(instance))
                .findAny()
                .orElseThrow()
                .assignment();
    }

    private static void leave(KafkaStreams instance) {
        assertThat(instance.close(
                        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)))
                .isTrue();
    }

    @Test
    void theBrokerMakesTheInternalTopicsAndTheGroupIsListedAndDeleted() throws Exception {
        KafkaStreams only = application.start("only", Map.of());
        application.count(1000);

        var counting = awaitStable(1).subtopologies().stream()
                .filter(each -> each.subtopologyId().equals("1"))
                .findAny()
                .orElseThrow();
        String changelog = group + "-counts-changelog";
        assertThat(counting.repartitionSourceTopics()).containsOnlyKeys(group + "-digits-repartition");
        assertThat(counting.stateChangelogTopics().get(changelog).partitions()).isEqualTo(PARTITIONS);
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, changelog);
        assertThat(admin.describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .get("cleanup.policy")
                        .value())
                .isEqualTo("compact");
        assertThat(admin.listGroups(ListGroupsOptions.forStreamsGroups()).all().get())
                .contains(new GroupListing(
                        group, Optional.of(GroupType.STREAMS), "streams", Optional.of(GroupState.STABLE)));
        assertThatThrownBy(admin.describeConsumerGroups(List.of(group)).all()::get)
                .hasCauseInstanceOf(GroupIdNotFoundException.class);
        assertThatThrownBy(admin.deleteStreamsGroups(List.of(group)).all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);
        var input = new TopicPartition(group, 0);
        assertThatThrownBy(admin.deleteStreamsGroupOffsets(group, Set.of(input)).all()::get)
                .hasCauseInstanceOf(GroupSubscribedToTopicException.class);

        leave(only);
        await().until(this::describe, now -> now.groupState() == GroupState.EMPTY);
        assertThat(admin.listStreamsGroupOffsets(Map.of(group, new ListStreamsGroupOffsetsSpec()))
                        .partitionsToOffsetAndMetadata(group)
                        .get()
                        .get(input)
                        .offset())
                .isEqualTo(1000 / PARTITIONS);
        admin.deleteStreamsGroups(List.of(group)).all().get();
        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
        assertThat(application.failures).isEmpty();
    }

    @Test
    void eachRecordIsCountedOnceWhileTasksMoveAndStandbysTakeOver() throws Exception {
        broker.clients().configureGroup(group, Map.of("streams.num.standby.replicas", "1"));
        KafkaStreams ada = application.start("ada", Map.of());
        application.count(1000);

        KafkaStreams bob = application.start("bob", Map.of());
        application.write(5000);
        StreamsGroupDescription shared = awaitStable(2);
        application.count(1000);
        List<String> adas = namesOf(shareOf(shared, "ada").activeTasks());
        assertThat(namesOf(shareOf(shared, "bob").activeTasks()))
                .hasSize(PARTITIONS)
                .noneMatch(adas::contains);
        assertThat(namesOf(shareOf(shared, "bob").standbyTasks()))
                .containsExactlyInAnyOrderElementsOf(
                        adas.stream().filter(task -> task.startsWith("1_")).toList());
        await().untilAsserted(() -> {
            KeyQueryMetadata route = bob.queryMetadataForKey(CountingApplication.STORE, "7", new StringSerializer());
            boolean isAdas = adas.contains("1_" + route.partition());
            assertThat(route.activeHost().host()).isEqualTo(isAdas ? "ada" : "bob");
            assertThat(route.standbyHosts()).containsExactly(new HostInfo(isAdas ? "bob" : "ada", 80));
        });

        application.write(5000);
        leave(ada);
        assertThat(namesOf(shareOf(awaitStable(1), "bob").activeTasks())).hasSize(2 * PARTITIONS);
        application.count(1000);
        assertThat(application.failures).isEmpty();
    }

    @Test
    void anApplicationThatIsStoppedChangesProtocolAndGoesOnWhereItWas() throws Exception {
        for (String protocol : List.of("classic", "streams", "classic")) {
            KafkaStreams instance = application.start("only", Map.of(StreamsConfig.GROUP_PROTOCOL_CONFIG, protocol));
            application.count(1000);
            leave(instance);
            await().untilAsserted(() -> assertThat(admin.listGroups().all().get())
                    .filteredOn(listed -> listed.groupId().equals(group))
                    .extracting(GroupListing::type, GroupListing::groupState)
                    .containsExactly(tuple(Optional.of(GroupType.parse(protocol)), Optional.of(GroupState.EMPTY))));
        }
        assertThat(application.failures).isEmpty();
    }

    @Test
    void weirsCommandsShowMoveAndDeleteTheGroup() throws Exception {
        CliFixture cli = new CliFixture(broker);
        KafkaStreams only = application.start("only", Map.of());
        application.count(1000);
        String member = awaitStable(1).members().iterator().next().memberId();

        assertThat(cli.out("group list")).containsPattern(group + " +stable +streams");
        assertThat(cli.out("group describe %s", group))
                .containsPattern("type:? +streams")
                .containsPattern("only\\S+ +\\S+ +" + 2 * PARTITIONS)
                .containsPattern(group + " +3 +250 +250 +0 +" + member)
                .containsPattern(group + "-digits-repartition +3 .* " + member);
        assertThat(cli.failure("group seek %s --to start", group)).contains("has a member");

        leave(only);
        await().until(this::describe, now -> now.groupState() == GroupState.EMPTY);
        cli.out("group seek %s --to start --topic %s", group, group);
        assertThat(cli.out("lag --group %s --topic %s --format json", group, group))
                .contains("\"lag\":250,");
        cli.out("group delete %s", group);
        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    @Test
    void settingsThatCannotWorkAreRefused() {
        for (var setting : Map.of("streams.num.standby.replicas", "-1", "streams.heartbeat.interval.ms", "45000")
                .entrySet()) {
            assertThatThrownBy(() -> broker.clients().configureGroup(group, Map.ofEntries(setting)))
                    .hasCauseInstanceOf(InvalidConfigurationException.class);
        }
    }

    private StreamsGroupHeartbeatRequestData join(String memberId, Subtopology subtopology) {
        return new StreamsGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setProcessId(memberId)
                .setRebalanceTimeoutMs(60_000)
                .setTopology(new Topology().setSubtopologies(List.of(subtopology)))
                .setActiveTasks(List.of())
                .setStandbyTasks(List.of())
                .setWarmupTasks(List.of());
    }

    private static Subtopology reading(String... topics) {
        return new Subtopology().setSubtopologyId("0").setSourceTopics(List.of(topics));
    }

    private StreamsGroupHeartbeatResponseData send(StreamsGroupHeartbeatRequestData request, int version)
            throws IOException {
        try (var wire = new WireSession(broker.bootstrapServers())) {
            return wire.call(request, version, StreamsGroupHeartbeatResponseData.class);
        }
    }

    private Errors errorOf(StreamsGroupHeartbeatRequestData request) throws IOException {
        return Errors.forCode(send(request, 1).errorCode());
    }

    @Test
    void aMalformedJoinMakesNoGroup() throws Exception {
        assertThat(errorOf(join("", reading(group)))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("m", reading(group)).setTopology(null))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("m", reading(group)).setRebalanceTimeoutMs(-1))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("m", reading(group)).setStandbyTasks(null))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("m", reading().setSourceTopicRegex(List.of("t.*")))))
                .isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("m", reading("no spaces")))).isEqualTo(Errors.STREAMS_INVALID_TOPOLOGY);
        assertThat(errorOf(join("m", reading("__consumer_offsets")))).isEqualTo(Errors.STREAMS_INVALID_TOPOLOGY);
        assertThat(errorOf(join(
                        "m",
                        reading(group)
                                .setStateChangelogTopics(
                                        List.of(new TopicInfo().setName("log").setPartitions(2))))))
                .isEqualTo(Errors.STREAMS_INVALID_TOPOLOGY);

        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void strangersWrongEpochsAndOtherTopologiesAreRefused(int version) throws Exception {
        int epoch = send(join("m", reading(group)), version).memberEpoch();
        var beat = new StreamsGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId("m")
                .setMemberEpoch(epoch);

        assertThat(errorOf(beat.duplicate().setMemberId("stranger"))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(errorOf(beat.duplicate().setMemberEpoch(epoch + 9))).isEqualTo(Errors.FENCED_MEMBER_EPOCH);
        assertThat(errorOf(beat.duplicate().setMemberEpoch(-3))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(join("other", reading(group + ".totals")))).isEqualTo(Errors.INVALID_REQUEST);

        assertThat(errorOf(beat)).isEqualTo(Errors.NONE);
        assertThat(describe().members()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({".absent,MISSING_SOURCE_TOPICS", ".totals,INCORRECTLY_PARTITIONED_TOPICS"})
    void aJoinOfTopicsThatDoNotFitGetsAStatusAndNoTasks(String suffix, Status expected) throws Exception {
        var joined = new CopartitionGroup().setSourceTopics(List.of((short) 0, (short) 1));

        var reply = send(join("m", reading(group, group + suffix).setCopartitionGroups(List.of(joined))), 1);

        assertThat(reply.status()).singleElement().satisfies(status -> {
            assertThat(status.statusCode()).isEqualTo(expected.code());
            assertThat(status.statusDetail()).contains(group + suffix);
        });
        assertThat(reply.activeTasks()).isEmpty();
        assertThat(describe().groupState()).isEqualTo(GroupState.NOT_READY);
    }

    @Test
    void anInternalTopicThatCannotBeMadeIsExplained() throws Exception {
        var changelog = new TopicInfo()
                .setName(group + "-log")
                .setReplicationFactor((short) 1)
                .setTopicConfigs(List.of(new StreamsGroupHeartbeatRequestData.KeyValue()
                        .setKey("retention.ms")
                        .setValue("soon")));
        var join = join("m", reading(group).setStateChangelogTopics(List.of(changelog)));

        await().untilAsserted(() -> assertThat(send(join, 1).status())
                .singleElement()
                .satisfies(status -> {
                    assertThat(status.statusCode()).isEqualTo(Status.MISSING_INTERNAL_TOPICS.code());
                    assertThat(status.statusDetail()).contains("retention.ms");
                }));
    }
}
