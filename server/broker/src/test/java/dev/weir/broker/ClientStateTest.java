package dev.weir.broker;

import static dev.weir.broker.testing.TestBroker.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.lag.LagReport;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.sim.Batches;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of state against a budget of 4 MB: what is refused, what goes on, and that all is given back. */
class ClientStateTest {
    private static final long BUDGET_BYTES = 4_000_000;

    private TestBroker broker;
    private StateBudget budget;
    private RawClient client;
    private Requests topic;

    @BeforeEach
    void start(@TempDir Path directory) {
        broker =
                TestBroker.start(directory, "client_state_max_bytes=" + BUDGET_BYTES, "group_min_session_timeout_ms=1");
        budget = broker.broker().budget();
        client = broker.connect();
        topic = Requests.forNewTopic(broker, "t", 1);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    /** Returns how many were taken. */
    private int fill(IntFunction<Errors> add) {
        for (int taken = 0; taken < 10_000; taken++) {
            Errors error = add.apply(taken);
            if (error != Errors.NONE) {
                assertThat(error).isEqualTo(Errors.POLICY_VIOLATION);
                assertThat(taken).isPositive();
                assertThat(budget.storedBytes()).isBetween(BUDGET_BYTES / 2, BUDGET_BYTES);
                return taken;
            }
        }
        throw new AssertionError("nothing was refused");
    }

    private static Errors errorOf(Future<?> answer) {
        try {
            get(answer);
            return Errors.NONE;
        } catch (PolicyViolationException refusal) {
            return Errors.POLICY_VIOLATION;
        }
    }

    private Errors create(String name, int partitions) {
        return errorOf(broker.admin()
                .createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all());
    }

    private Errors commit(String group, long offset, String metadata) {
        var request = new OffsetCommitRequestData().setGroupId(group);
        request.topics()
                .add(new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setName("t")
                        .setPartitions(List.of(new OffsetCommitRequestData.OffsetCommitRequestPartition()
                                .setCommittedOffset(offset)
                                .setCommittedMetadata(metadata))));
        return Errors.forCode(client.call(request, 8, OffsetCommitResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .errorCode());
    }

    private JoinGroupResponseData join(String group, String memberId, int metadataBytes) {
        var request = new JoinGroupRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setProtocolType("any")
                .setSessionTimeoutMs(60_000);
        request.protocols()
                .add(new JoinGroupRequestData.JoinGroupRequestProtocol()
                        .setName("p")
                        .setMetadata(new byte[metadataBytes]));
        return client.call(request, 3, JoinGroupResponseData.class);
    }

    private Errors produce(long producerId, int sequence) {
        return Errors.forCode(topic.send(client, 0, Batches.idempotent(producerId, 0, sequence, "a"))
                .errorCode());
    }

    private void awaitNone(StateKind... kinds) {
        await().untilAsserted(
                        () -> assertThat(Stream.of(kinds).map(budget::used)).containsOnly(0L));
    }

    @Test
    void topicsAreRefusedOneByOneUntilSomeAreDeleted() {
        int taken = fill(i -> create("wide" + i, 100));
        var both = broker.admin()
                .createTopics(List.of(new NewTopic("wide", 100, (short) 1), new NewTopic("narrow", 1, (short) 1)));

        assertThatThrownBy(() -> get(both.values().get("wide"))).hasMessageContaining("client_state_max_bytes");
        assertThat(errorOf(both.values().get("narrow"))).isEqualTo(Errors.NONE);
        assertThat(errorOf(broker.admin()
                        .createPartitions(Map.of("t", NewPartitions.increaseTo(1000)))
                        .all()))
                .isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(commit("other kinds have their shares", 0, "")).isEqualTo(Errors.NONE);
        assertThat(produce(0, 0)).isEqualTo(Errors.NONE);

        get(broker.admin()
                .deleteTopics(get(broker.admin().listTopics().names()))
                .all());
        awaitNone(StateKind.TOPICS, StateKind.PRODUCERS, StateKind.SEGMENTS, StateKind.COMMITS);
        assertThat(fill(i -> create("wide" + i, 100))).isEqualTo(taken);
    }

    @Test
    void aFullNodeTakesCommitsThatNeedNoMoreRoomAndCountsTheSameAfterARestart() {
        String metadata = "m".repeat(4000);
        int taken = fill(i -> commit("g" + i, 0, metadata));
        assertThat(commit("g0", 1, metadata)).isEqualTo(Errors.NONE);
        long stored = budget.storedBytes();
        broker.restart();
        assertThat(budget.storedBytes()).as("a closed lane gives all back").isLessThan(stored / 10);
        budget = broker.broker().budget();
        assertThat(budget.storedBytes()).isEqualTo(stored);

        get(broker.admin()
                .deleteConsumerGroups(
                        IntStream.range(0, taken).mapToObj(i -> "g" + i).toList())
                .all());
        awaitNone(StateKind.COMMITS, StateKind.GROUPS);
    }

    @Test
    void membersCountBeforeTheyAreStored() {
        List<String> members = new ArrayList<>();
        int taken = fill(i -> {
            JoinGroupResponseData joined = join("g" + i, "", 100_000);
            members.add(joined.memberId());
            return Errors.forCode(joined.errorCode());
        });

        assertThat(join("g0", members.get(0), 100_000).errorCode()).isZero();
        assertThat(join("g0", members.get(0), 1_000_000).errorCode()).isEqualTo(Errors.POLICY_VIOLATION.code());
        for (int i = 0; i < taken; i++) {
            client.call(
                    new LeaveGroupRequestData().setGroupId("g" + i).setMemberId(members.get(i)),
                    1,
                    LeaveGroupResponseData.class);
            get(broker.admin().deleteConsumerGroups(List.of("g" + i)).all());
        }
        awaitNone(StateKind.GROUPS);
    }

    @Test
    void aMemberOfTheConsumerProtocolThatDoesNotFitIsNotKept() {
        List<String> names = IntStream.range(0, 500).mapToObj(i -> "topic-" + i).toList();
        IntFunction<ConsumerGroupHeartbeatRequestData> joining = i -> new ConsumerGroupHeartbeatRequestData()
                .setGroupId("g")
                .setMemberId("m" + i)
                .setRebalanceTimeoutMs(60_000)
                .setSubscribedTopicNames(names)
                .setTopicPartitions(List.of());
        int taken = fill(i -> Errors.forCode(client.call(joining.apply(i), 1, ConsumerGroupHeartbeatResponseData.class)
                .errorCode()));
        var growing = joining.apply(0)
                .setMemberEpoch(1)
                .setSubscribedTopicNames(
                        IntStream.range(0, 20_000).mapToObj(i -> "topic-" + i).toList());

        assertThat(client.call(growing, 1, ConsumerGroupHeartbeatResponseData.class)
                        .errorCode())
                .isEqualTo(Errors.POLICY_VIOLATION.code());
        assertThat(get(broker.admin().describeConsumerGroups(List.of("g")).all())
                        .get("g")
                        .members())
                .hasSize(taken - 1);
    }

    @Test
    void aclsAreRefusedAndCanStillBeDeleted() {
        fill(i -> errorOf(broker.admin()
                .createAcls(IntStream.range(0, 50)
                        .mapToObj(n -> new AclBinding(
                                new ResourcePattern(ResourceType.TOPIC, i + "-" + n, PatternType.LITERAL),
                                new AccessControlEntry("User:ada", "*", AclOperation.READ, AclPermissionType.ALLOW)))
                        .toList())
                .all()));

        // Creations that are refused must not take the deletions beside them along.
        var flood = new CreateAclsRequestData()
                .setCreations(IntStream.range(0, 500)
                        .mapToObj(n -> new CreateAclsRequestData.AclCreation()
                                .setResourceType(ResourceType.TOPIC.code())
                                .setResourceName("flood-" + n)
                                .setResourcePatternType(PatternType.LITERAL.code())
                                .setPrincipal("User:ada")
                                .setHost("*")
                                .setOperation(AclOperation.READ.code())
                                .setPermissionType(AclPermissionType.ALLOW.code()))
                        .toList());
        AtomicBoolean flooding = new AtomicBoolean(true);
        List<CompletableFuture<Void>> floods = Stream.generate(broker::connect)
                .limit(3)
                .map(flooder -> CompletableFuture.runAsync(
                        () -> {
                            while (flooding.get()) {
                                flooder.call(flood, 3, CreateAclsResponseData.class);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        List<Errors> deletions = IntStream.range(0, 50)
                .mapToObj(n -> errorOf(broker.admin()
                        .deleteAcls(List.of(new AclBindingFilter(
                                new ResourcePatternFilter(ResourceType.TOPIC, "0-" + n, PatternType.LITERAL),
                                AccessControlEntryFilter.ANY)))
                        .all()))
                .toList();
        flooding.set(false);
        floods.forEach(CompletableFuture::join);
        assertThat(deletions).containsOnly(Errors.NONE);

        broker.setAcls();
        awaitNone(StateKind.ACCESS);
    }

    @Test
    void transactionalIdsAreRefusedWhileKnownOnesGoOn() {
        var known = broker.producer("transactional.id=known");
        known.initTransactions();
        fill(i -> Errors.forCode(client.call(
                        new InitProducerIdRequestData()
                                .setTransactionalId(i + "x".repeat(2000))
                                .setTransactionTimeoutMs(1000),
                        4,
                        InitProducerIdResponseData.class)
                .errorCode()));

        known.beginTransaction();
        var unused = known.send(new ProducerRecord<>("t", "a"));
        known.sendOffsetsToTransaction(
                Map.of(new TopicPartition("t", 0), new OffsetAndMetadata(1)),
                broker.consumer("group.id=g").groupMetadata());
        known.commitTransaction();
        assertThat(Requests.valuesOf(topic.read(client, 0, 0))).startsWith("a");
    }

    @Test
    void producersMakeRoomOnlyOnceTheyHaveGivenUpRetrying() {
        broker.stopClock();
        int taken = fill(i -> produce(i, 0));

        broker.advanceClock(Duration.ofMinutes(9));
        assertThat(produce(0, 1)).isEqualTo(Errors.NONE);
        // A lane looks for idle producers once a second, and at once after a start. A retry then follows that in the
        // journal.
        broker.restart();
        client = broker.connect();
        assertThat(List.of(produce(taken, 0), produce(0, 1), produce(taken, 0)))
                .containsExactly(Errors.POLICY_VIOLATION, Errors.NONE, Errors.POLICY_VIOLATION);

        broker.advanceClock(Duration.ofMinutes(2));
        await().until(() -> produce(taken, 0) == Errors.NONE);
        assertThat(topic.send(client, 0, Batches.idempotent(0, 0, 1, "a")).baseOffset())
                .as("a retry")
                .isEqualTo(taken);
        assertThat(produce(1, 1)).as("one that was forgotten goes on").isEqualTo(Errors.NONE);
    }

    @Test
    void aFewProducersAreNotForgottenBecauseOtherStateIsLarge() {
        broker.stopClock();
        assertThat(produce(1, 0)).isEqualTo(Errors.NONE);
        fill(number -> commit("g" + number, 1, "m".repeat(1000)));
        broker.advanceClock(Duration.ofMinutes(11));
        assertThat(produce(2, 0)).isEqualTo(Errors.NONE);

        assertThat(topic.send(client, 0, Batches.idempotent(1, 0, 0, "a")).baseOffset())
                .as("a retry")
                .isZero();
    }

    @Test
    void segmentsThatAreTooManyStopOnlyTheWritesThatNeedAnother() {
        Requests empty = Requests.forNewTopic(broker, "empty", 1);
        assertThat(produce(1, 0)).isEqualTo(Errors.NONE);
        budget.add(StateKind.SEGMENTS, BUDGET_BYTES / 16 * 7);
        assertThat(List.of(budget.admitsSegments(true), budget.admitsSegments(false)))
                .containsExactly(false, true);
        budget.add(StateKind.SEGMENTS, BUDGET_BYTES / 8);

        assertThat(produce(1, 1)).isEqualTo(Errors.NONE);
        assertThat(empty.send(client, 0, Batches.of("a")).errorCode()).isEqualTo(Errors.POLICY_VIOLATION.code());
    }

    @Test
    void segmentsLeaveTheOverdraftToWorkThatIsUnderWay() {
        fill(number -> commit("g" + number, 1, "m".repeat(1000)));
        budget.add(StateKind.SEGMENTS, BUDGET_BYTES / 4);

        assertThat(commit("g0", 2, "m".repeat(2000))).isEqualTo(Errors.NONE);
        assertThat(commit("new", 1, "m".repeat(2000))).isEqualTo(Errors.POLICY_VIOLATION);
    }

    @Test
    void sessionsGiveWayToStoredStateAndTheirClientsReadOn() {
        Requests wide = Requests.forNewTopic(broker, "wide", 100);
        var opening = wide.fetch(IntStream.range(0, 100)
                        .mapToObj(i -> Requests.at(i, 0))
                        .toArray(FetchRequestData.FetchPartition[]::new))
                .setSessionEpoch(0);
        int sessions = 0;
        while (broker.connect().call(opening, 12, FetchResponseData.class).sessionId() != 0) {
            assertThat(++sessions).isLessThan(100);
        }
        assertThat(budget.used(StateKind.FETCH_SESSIONS)).isBetween(BUDGET_BYTES / 2, BUDGET_BYTES);

        var consumer = broker.consumer();
        consumer.assign(IntStream.range(0, 100)
                .mapToObj(i -> new TopicPartition("wide", i))
                .toList());
        long reads = broker.broker().fetchStats().partitionReads();
        await().pollInSameThread()
                .until(() -> consumer.poll(Duration.ZERO).isEmpty()
                        && broker.broker().fetchStats().partitionReads() > reads);
        wide.send(client, 99, Batches.of("a"));
        assertThat(consumer.poll(Duration.ofSeconds(30))).hasSize(1);

        fill(i -> create("more" + i, 50));
        await().until(() -> budget.used(StateKind.FETCH_SESSIONS) <= BUDGET_BYTES / 8);
        awaitNone(StateKind.IMMEDIATE_FETCHES);
    }

    @Test
    void lagLeavesOutTheWidestGroupsAndSaysSo() {
        commit("narrow", 0, "");
        broker.createTopic("wide", 500);
        for (int i = 0; i < 10; i++) {
            get(broker.admin()
                    .alterConsumerGroupOffsets(
                            "broad" + i, Map.of(new TopicPartition("wide", 0), new OffsetAndMetadata(0)))
                    .all());
        }

        LagReport report = broker.broker().lag().report();
        assertThat(report.byGroup()).map(total -> total.group()).containsExactly("broad0", "broad1", "narrow");
        assertThat(report.problems()).singleElement().asString().startsWith("The 8 widest of 11 groups are left out");
    }
}
