package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.extractor.Extractors.byName;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.fakes.Call;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData.TopicPartitions;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestPartition;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** Whatever has happened to a group, a coordinator that loads its table comes to the state that the live one has. */
class GroupReplayTest {
    private static final List<String> TOPICS = List.of(TOPIC, "other");
    private static final List<ProposalOutcome> REFUSALS =
            List.of(ProposalOutcome.DISK_FULL, ProposalOutcome.MEMORY_FULL, ProposalOutcome.NOT_LEADER);

    private final Set<String> compared = new TreeSet<>();

    @Test
    void theLiveStateIsTheStateReplayedFromTheTable() {
        for (long seed = 0; seed < 40; seed++) {
            try {
                new Run(seed).play();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
            }
        }
        assertThat(compared)
                .as("the states that the runs reached")
                .containsExactly(
                        "classic Empty",
                        "classic Stable",
                        "consumer Empty",
                        "consumer Reconciling",
                        "consumer Stable",
                        "offsets",
                        "pending offsets");
    }

    private final class Run {
        final GroupRig rig;
        final Random random;
        final List<SimulatedMember> classic;
        final List<ConsumerClient> consumers;
        final long[] transactions = {1, 1};
        final List<Call<?>> calls = new ArrayList<>();
        ProposalOutcome outcome = ProposalOutcome.APPLIED;
        boolean classicIsActive;

        /** A classic group empties even if that cannot be stored, and the table then has its last members. */
        boolean mayHaveEmptiedUnstored;

        Run(long seed) {
            rig = new GroupRig(seed, 0);
            random = rig.sim.random();
            rig.catalog.create("other");
            classic = Stream.of(null, "a")
                    .map(instanceId -> new SimulatedMember(rig, instanceId, () -> random.nextInt(1000), offset -> {}))
                    .toList();
            consumers = Stream.of(null, null, "a").map(ConsumerClient::new).toList();
        }

        void play() {
            for (int step = 0; step < 800; step++) {
                if (random.nextInt(4) == 0) {
                    disturb();
                } else {
                    act();
                }
                for (int left = random.nextInt(5); left > 0; left--) {
                    rig.sim.step();
                }
                if (random.nextInt(20) == 0) {
                    compare();
                }
            }
        }

        void act() {
            // The idle protocol's clients come now and then, to race with the conversion.
            if (classicIsActive == (random.nextInt(30) > 0)) {
                pick(classic).act();
            } else {
                pick(consumers).act();
            }
        }

        void disturb() {
            int producer = random.nextInt(transactions.length);
            switch (random.nextInt(40)) {
                case 0 -> restart();
                case 1 -> {
                    answerWith(ProposalOutcome.UNKNOWN);
                    act();
                    rig.sim.settle();
                    restart();
                }
                case 2, 3 -> answerWith(pick(REFUSALS));
                case 4, 5, 6, 7, 8, 9 -> answerWith(ProposalOutcome.APPLIED);
                case 10, 11, 12 -> rig.table.hold();
                case 13, 14, 15 -> rig.table.release();
                case 16, 17 -> rig.sim.skip(random.nextInt(30_000));
                case 18 -> rig.sim.skip(random.nextLong(2 * GroupRig.RETENTION_MILLIS));
                case 19, 20 -> {
                    classic.forEach(SimulatedMember::leave);
                    consumers.forEach(consumer -> consumer.send(-1));
                    classicIsActive = random.nextBoolean();
                }
                case 21 -> pick(classic).restart();
                case 22 -> pick(consumers).restart();
                case 23, 24, 25 -> calls.add(rig.postDelete());
                case 26 -> deleteOffset();
                case 27 -> {
                    rig.groups.topicDeleted(rig.catalog.delete("other"));
                    rig.catalog.create("other");
                }
                case 28, 29, 30, 31 -> commitInTransaction(producer);
                case 32, 33, 34 -> endTransaction(producer);
                default ->
                    calls.add(rig.post(
                            GroupRequests.commit(pick(TOPICS), random.nextInt(1000), "m"),
                            9,
                            OffsetCommitResponseData.class));
            }
        }

        <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        void answerWith(ProposalOutcome next) {
            outcome = next;
            rig.table.answerWith(next);
            mayHaveEmptiedUnstored |= next != ProposalOutcome.APPLIED;
        }

        void restart() {
            answerWith(ProposalOutcome.APPLIED);
            rig.restart();
            rig.loaded.join();
            mayHaveEmptiedUnstored = false;
            calls.clear();
            classic.forEach(SimulatedMember::loseConnection);
            consumers.forEach(consumer -> consumer.call = null);
        }

        void deleteOffset() {
            var request = new OffsetDeleteRequestData().setGroupId(GROUP);
            request.topics()
                    .add(new OffsetDeleteRequestTopic()
                            .setName(pick(TOPICS))
                            .setPartitions(List.of(new OffsetDeleteRequestPartition())));
            calls.add(rig.post(request, 0, OffsetDeleteResponseData.class));
        }

        void commitInTransaction(int producer) {
            var number = new TransactionNumber(transactions[producer]);
            ApiHandler<?> handler = rig.groups
                    .transactions()
                    .commitHandler(
                            rig.catalog,
                            (enrolment, done) ->
                                    done.accept(new EnrolmentResult(Errors.NONE, number, enrolment.participants())));
            var partition = new TxnOffsetCommitRequestPartition()
                    .setPartitionIndex(random.nextInt(2))
                    .setCommittedOffset(random.nextInt(1000));
            var request = new TxnOffsetCommitRequestData()
                    .setGroupId(GROUP)
                    .setTransactionalId("t")
                    .setProducerId(producer)
                    .setTopics(List.of(new TxnOffsetCommitRequestTopic()
                            .setName(pick(TOPICS))
                            .setPartitions(List.of(partition))));
            calls.add(Call.send(List.of(handler), rig.table.loop(), request, 3, TxnOffsetCommitResponseData.class));
        }

        /** Perhaps with the marker of the transaction before. */
        void endTransaction(int producer) {
            var number = new TransactionNumber(
                    random.nextInt(4) == 0 ? transactions[producer] - 1 : transactions[producer]++);
            var marker = new TransactionMarker(
                    new ProducerIdentity(producer, (short) 0), number, TransactionDecision.of(random.nextBoolean()), 0);
            rig.groups.transactions().endTransaction(GROUP, marker, stored -> {});
        }

        void compare() {
            rig.table.release();
            rig.sim.settle();
            assertThat(calls).as("requests that no rebalance holds up").allMatch(Call::isAnswered);
            calls.clear();
            GroupRig loaded = new GroupRig();
            TOPICS.forEach(topic -> loaded.catalog.put(rig.catalog.topic(topic)));
            rig.table.forEach((key, value) -> loaded.table.apply(List.of(TableChange.put(key, value))));
            loaded.restart();
            loaded.loaded.join();
            Group live = groupIn(rig);
            Group replayed = groupIn(loaded);

            assertSameFields(live.offsets(), replayed.offsets(), "byTopic");
            assertSameFields(live.pending(), replayed.pending(), "byProducer");
            compared.add(live.pending().isEmpty() ? "offsets" : "pending offsets");
            compare(live.members(), replayed.members());
        }

        void compare(GroupMembers live, GroupMembers replayed) {
            String state = live.groupType() + " " + live.stateName();
            mayHaveEmptiedUnstored &= outcome != ProposalOutcome.APPLIED || !state.endsWith("Stable");
            assertThat(replayed.groupType()).isEqualTo(live.groupType());
            if (state.endsWith("Rebalance") || (state.equals("classic Empty") && mayHaveEmptiedUnstored)) {
                return;
            }
            compared.add(state);
            assertThat(replayed.stateName()).isEqualTo(live.stateName());
            assertThat(replayed.protocolType()).isEqualTo(live.protocolType());
            assertThat(replayed.emptySinceMillis()).isEqualTo(live.emptySinceMillis());
            assertThat(replayed.describe()).isEqualTo(live.describe());
            live.describe()
                    .ifPresent(unused -> assertSameFields(live, replayed, "group.generation", "group.roster.leaderId"));
            live.consumerDescribe().ifPresent(described -> {
                assertSameFields(
                        live, replayed, "roster.group", "roster.byId", "roster.idsByInstance", "roster.heldByAnyone");
                assertThat(described.members().stream()
                                .flatMap(member -> member.assignment().topicPartitions().stream())
                                .flatMap(topic -> topic.partitions().stream().map(index -> topic.topicName() + index)))
                        .doesNotHaveDuplicates();
            });
        }

        /** It obeys at once, and has one request in flight. */
        final class ConsumerClient {
            final String instanceId;
            String memberId = "m" + random.nextInt();
            int epoch;
            List<TopicPartitions> owned = List.of();
            Call<ConsumerGroupHeartbeatResponseData> call;

            ConsumerClient(String instanceId) {
                this.instanceId = instanceId;
            }

            void act() {
                if (call != null && call.isAnswered()) {
                    ConsumerGroupHeartbeatResponseData response = call.response();
                    epoch = Math.max(0, response.memberEpoch());
                    owned = epoch == 0
                            ? List.of()
                            : response.assignment().topicPartitions().stream()
                                    .map(topic -> new TopicPartitions()
                                            .setTopicId(topic.topicId())
                                            .setPartitions(topic.partitions()))
                                    .toList();
                    call = null;
                }
                if (call == null) {
                    send(epoch);
                }
            }

            void restart() {
                send(instanceId == null ? -1 : -2);
                memberId = "m" + random.nextInt();
            }

            void send(int claimedEpoch) {
                var request = new ConsumerGroupHeartbeatRequestData()
                        .setGroupId(GROUP)
                        .setMemberId(memberId)
                        .setInstanceId(instanceId)
                        .setMemberEpoch(claimedEpoch)
                        .setRebalanceTimeoutMs(20_000)
                        .setSubscribedTopicNames(random.nextInt(20) == 0 ? List.of(TOPIC) : TOPICS)
                        .setTopicPartitions(owned);
                call = rig.post(request, 1, ConsumerGroupHeartbeatResponseData.class);
                calls.add(call);
            }
        }
    }

    private static Group groupIn(GroupRig rig) {
        List<Group> found = new ArrayList<>();
        rig.groups.router.submit(GROUP, error -> fail(error.name()), group -> GroupResult.respond(found::add, group));
        rig.sim.settle();
        return found.get(0);
    }

    private static void assertSameFields(Object live, Object replayed, String... paths) {
        for (String path : paths) {
            assertThat(byName(path).apply(replayed))
                    .as(path)
                    .isEqualTo(byName(path).apply(live));
        }
    }
}
