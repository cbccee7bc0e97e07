package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Share groups, through the stock client and on the wire. The group and its topic have the same name. */
abstract class ShareGroupContract extends SharedBroker {
    private static final Duration BRIEFLY = Duration.ofMillis(50);

    final List<ShareConsumer<byte[], byte[]>> members = new ArrayList<>();
    Admin admin;
    String group;
    TopicPartition partition;

    @BeforeEach
    void createTopic() throws Exception {
        admin = broker.clients().admin();
        group = uniqueName();
        partition = broker.clients().createTopic(group, 1, Map.of()).get(0);
        configure(Map.of("share.heartbeat.interval.ms", "100", "share.auto.offset.reset", "earliest"));
    }

    @AfterEach
    void closeClients() {
        closeMembers();
        admin.close(Duration.ZERO);
    }

    void closeMembers() {
        members.forEach(ShareConsumer::close);
        members.clear();
    }

    void configure(Map<String, String> settings) throws Exception {
        broker.clients().configureGroup(group, settings);
    }

    void write(int from, int to) throws Exception {
        Topics.write(broker.clients(), partition, "lz4", Topics.numbers(from, to));
    }

    ShareConsumer<byte[], byte[]> member(String... settings) {
        Map<String, Object> config = new HashMap<>(Map.of("fetch.max.wait.ms", 50));
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
        ShareConsumer<byte[], byte[]> member = broker.clients().shareConsumer(group, config);
        member.subscribe(List.of(group));
        members.add(member);
        return member;
    }

    /** The records of the first poll that has any. */
    List<ConsumerRecord<byte[], byte[]>> next(ShareConsumer<byte[], byte[]> member) {
        return WireSession.poll(() -> member.poll(BRIEFLY), records -> !records.isEmpty())
                .records(partition);
    }

    /** Returns the error that the broker gave. */
    Optional<KafkaException> acknowledge(
            ShareConsumer<byte[], byte[]> member, List<ConsumerRecord<byte[], byte[]>> records, AcknowledgeType type) {
        records.forEach(record -> member.acknowledge(record, type));
        return member.commitSync().values().stream().flatMap(Optional::stream).findAny();
    }

    static List<String> withCounts(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .map(record ->
                        Topics.value(record) + "#" + record.deliveryCount().orElseThrow())
                .toList();
    }

    private Map<TopicPartition, SharePartitionOffsetInfo> offsets() throws Exception {
        return admin.listShareGroupOffsets(Map.of(group, new ListShareGroupOffsetsSpec()))
                .partitionsToOffsetInfo(group)
                .get();
    }

    void awaitOffsets(long start, long lag) {
        await().untilAsserted(() -> assertThat(offsets().get(partition))
                .isNotNull()
                .returns(start, SharePartitionOffsetInfo::startOffset)
                .returns(Optional.of(lag), SharePartitionOffsetInfo::lag));
    }

    private ShareGroupDescription describe() throws Exception {
        return admin.describeShareGroups(List.of(group)).all().get().get(group);
    }

    void awaitNoMembers() {
        closeMembers();
        await().until(() -> describe().groupState() == GroupState.EMPTY);
    }

    @Test
    void onlyAReleasedRecordComesAgainAndOnlyUpToTheLimit() throws Exception {
        configure(Map.of("share.delivery.count.limit", "2"));
        write(0, 3);
        var member = member();
        var records = next(member);
        assertThat(withCounts(records)).containsExactly("0#1", "1#1", "2#1");
        member.acknowledge(records.get(0), AcknowledgeType.ACCEPT);
        member.acknowledge(records.get(2), AcknowledgeType.REJECT);
        assertThat(acknowledge(member, records.subList(1, 2), AcknowledgeType.RELEASE))
                .isEmpty();

        records = next(member);
        assertThat(withCounts(records)).containsExactly("1#2");
        assertThat(acknowledge(member, records, AcknowledgeType.RELEASE)).isEmpty();
        write(3, 4);
        assertThat(withCounts(next(member))).containsExactly("3#1");
    }

    @Test
    void membersShareOnePartitionAndEachRecordGoesToOne() throws Exception {
        write(0, 300);
        var sharing = List.of(
                member("share.acquire.mode=record_limit", "max.poll.records=7"),
                member("share.acquire.mode=record_limit", "max.poll.records=7"));
        List<String> seen = new ArrayList<>();
        for (var member : sharing) {
            var records = next(member);
            assertThat(records).hasSize(7);
            seen.addAll(withCounts(records));
            records.forEach(member::acknowledge);
        }
        ShareGroupDescription described = describe();
        assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(described.members())
                .hasSize(2)
                .allMatch(member -> member.assignment().topicPartitions().equals(Set.of(partition)));
        assertThat(admin.listGroups(ListGroupsOptions.forShareGroups()).all().get())
                .map(GroupListing::groupId)
                .contains(group);

        WireSession.poll(
                () -> {
                    sharing.forEach(member -> member.poll(Duration.ofMillis(2)).forEach(record -> {
                        seen.addAll(withCounts(List.of(record)));
                        member.acknowledge(record);
                    }));
                    return seen.size();
                },
                size -> size >= 300);
        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 300).stream()
                        .map(value -> value + "#1")
                        .toList());
    }

    @Test
    void aLockRunsOut() throws Exception {
        configure(Map.of("share.record.lock.duration.ms", "2000"));
        write(0, 1);
        try (var slow = new WireShareSession(broker.clients(), group, group)) {
            slow.join(group);
            assertThat(slow.take(1)).containsExactly(0L);
            var other = member();
            assertThat(withCounts(next(other))).containsExactly("0#2");
            assertThat(other.acquisitionLockTimeoutMs()).contains(2000);
            assertThat(slow.acknowledge(AcknowledgeType.ACCEPT, 0, 0)).isEqualTo(Errors.INVALID_RECORD_STATE);
        }
    }

    @Test
    void aRenewedRecordStaysWithItsConsumer() throws Exception {
        write(0, 1);
        var member = member();
        assertThat(acknowledge(member, next(member), AcknowledgeType.RENEW)).isEmpty();
        var renewed = next(member);
        assertThat(withCounts(renewed)).containsExactly("0#1");
        assertThat(acknowledge(member, renewed, AcknowledgeType.ACCEPT)).isEmpty();
    }

    @Test
    void closingAConsumerReleasesItsRecords() throws Exception {
        write(0, 2);
        next(member());
        closeMembers();
        assertThat(withCounts(next(member()))).containsExactly("0#2", "1#2");
    }

    @Test
    void aGroupBeginsAtTheEndByDefault() throws Exception {
        configure(Map.of("share.auto.offset.reset", "latest"));
        write(0, 5);
        var member = member();
        // Kafka does not show when the group has begun.
        var first = await().pollInSameThread()
                .until(
                        () -> {
                            write(5, 6);
                            return member.poll(BRIEFLY).records(partition);
                        },
                        records -> !records.isEmpty());
        assertThat(withCounts(first)).containsOnly("5#1");
    }

    @Test
    void aGroupMayBeginSomeTimeBack() throws Exception {
        configure(Map.of("share.auto.offset.reset", "by_duration:PT1H"));
        try (var producer = broker.clients().producer(Map.of())) {
            for (int minutesAgo : List.of(120, 30)) {
                producer.send(new ProducerRecord<>(
                                group,
                                0,
                                System.currentTimeMillis() - minutesAgo * 60_000L,
                                null,
                                ("" + minutesAgo).getBytes(UTF_8)))
                        .get();
            }
        }
        assertThat(withCounts(next(member()))).containsExactly("30#1");
        assertThatThrownBy(() -> configure(Map.of("share.auto.offset.reset", "by_duration:1h")))
                .hasCauseInstanceOf(InvalidConfigurationException.class);
    }

    @Test
    void readCommittedLeavesOutAbortedRecords() throws Exception {
        configure(Map.of("share.isolation.level", "read_committed"));
        try (var producer = broker.clients().producer(Map.of("transactional.id", group))) {
            producer.initTransactions();
            for (String value : List.of("aborted", "committed")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(group, value.getBytes(UTF_8)))
                        .get();
                if (value.equals("aborted")) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }
        assertThat(withCounts(next(member()))).containsExactly("committed#1");
    }

    @Test
    void deletedRecordsAreNotDelivered() throws Exception {
        write(0, 3);
        write(3, 6);
        admin.alterShareGroupOffsets(group, Map.of(partition, 0L)).all().get();
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(3)))
                .all()
                .get();
        assertThat(withCounts(next(member()))).containsExactly("3#1", "4#1", "5#1");
    }

    @Test
    void anEmptyGroupIsMovedClearedAndDeleted() throws Exception {
        write(0, 4);
        var member = member();
        acknowledge(member, next(member), AcknowledgeType.ACCEPT);
        assertThatThrownBy(admin.alterShareGroupOffsets(group, Map.of(partition, 2L))
                        .all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);
        assertThatThrownBy(admin.deleteShareGroupOffsets(group, Set.of(group)).all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);
        assertThatThrownBy(admin.deleteShareGroups(List.of(group)).all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);

        awaitNoMembers();
        admin.alterShareGroupOffsets(group, Map.of(partition, 2L)).all().get();
        member = member();
        var records = next(member);
        assertThat(withCounts(records)).containsExactly("2#1", "3#1");
        acknowledge(member, records, AcknowledgeType.ACCEPT);

        awaitNoMembers();
        admin.deleteShareGroupOffsets(group, Set.of(group)).all().get();
        assertThat(offsets()).isEmpty();
        assertThatThrownBy(
                        admin.deleteShareGroupOffsets(group, Set.of("nowhere")).all()::get)
                .hasCauseInstanceOf(UnknownTopicOrPartitionException.class);
        admin.deleteShareGroups(List.of(group)).all().get();
        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    @Test
    void aNameBelongsToOneKindOfGroup() throws Exception {
        admin.alterShareGroupOffsets(group, Map.of(partition, 0L)).all().get();
        assertThatThrownBy(admin.alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(0)))
                        .all()::get)
                .hasCauseInstanceOf(GroupIdNotFoundException.class);
        assertThat(admin.listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get())
                .isEmpty();

        group = uniqueName();
        admin.alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(0)))
                .all()
                .get();
        assertThatThrownBy(() -> next(member())).isInstanceOf(GroupIdNotFoundException.class);
    }

    @Test
    void whatWasAcknowledgedSurvivesAKill() throws Exception {
        write(0, 3);
        var member = member();
        var records = next(member);
        member.acknowledge(records.get(1), AcknowledgeType.RELEASE);
        assertThat(acknowledge(member, List.of(records.get(0), records.get(2)), AcknowledgeType.ACCEPT))
                .isEmpty();
        awaitNoMembers();
        broker.kill();
        broker.start();
        assertThat(next(member()))
                .singleElement()
                .matches(
                        record -> record.offset() == 1 && record.deliveryCount().orElseThrow() >= 2);
    }

    @Test
    void aMalformedRequestGetsKafkasError() throws Exception {
        try (var wire = new WireSession(broker.bootstrapServers())) {
            Function<ShareGroupHeartbeatRequestData, Errors> beat = request -> Errors.forCode(
                    wire.call(request, 1, ShareGroupHeartbeatResponseData.class).errorCode());
            Supplier<ShareGroupHeartbeatRequestData> join = () -> new ShareGroupHeartbeatRequestData()
                    .setGroupId(group)
                    .setMemberId("member")
                    .setSubscribedTopicNames(List.of(group));
            assertThat(Stream.of(
                            join.get().setMemberId(""),
                            join.get().setGroupId(""),
                            join.get().setRackId(""),
                            join.get().setMemberEpoch(-2),
                            join.get().setSubscribedTopicNames(List.of())))
                    .map(beat)
                    .containsOnly(Errors.INVALID_REQUEST);
            assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
            assertThat(Stream.of(
                            join.get(),
                            join.get().setMemberEpoch(99),
                            join.get().setMemberId("other").setMemberEpoch(1)))
                    .map(beat)
                    .containsExactly(Errors.NONE, Errors.FENCED_MEMBER_EPOCH, Errors.UNKNOWN_MEMBER_ID);

            Function<ShareFetchRequestData, Errors> fetch = request -> Errors.forCode(
                    wire.call(request, 2, ShareFetchResponseData.class).errorCode());
            IntFunction<ShareFetchRequestData> inEpoch = epoch -> new ShareFetchRequestData()
                    .setGroupId(group)
                    .setMemberId("member")
                    .setShareSessionEpoch(epoch)
                    .setMaxRecords(1);
            assertThat(Stream.of(
                            inEpoch.apply(1),
                            inEpoch.apply(0).setMemberId(""),
                            inEpoch.apply(0),
                            inEpoch.apply(5),
                            inEpoch.apply(1),
                            inEpoch.apply(2).setIsRenewAck(true)))
                    .map(fetch)
                    .containsExactly(
                            Errors.SHARE_SESSION_NOT_FOUND,
                            Errors.INVALID_REQUEST,
                            Errors.NONE,
                            Errors.INVALID_SHARE_SESSION_EPOCH,
                            Errors.NONE,
                            Errors.INVALID_REQUEST);
            var opening = new ShareAcknowledgeRequestData().setGroupId(group).setMemberId("member");
            assertThat(Errors.forCode(wire.call(opening, 2, ShareAcknowledgeResponseData.class)
                            .errorCode()))
                    .isEqualTo(Errors.INVALID_SHARE_SESSION_EPOCH);
        }
    }

    @Test
    void theCommandShowsMovesAndDeletesTheGroup() throws Exception {
        write(0, 10);
        var member = member();
        var records = next(member);
        // Kafka stores a new start offset only with the next acknowledgement.
        assertThat(acknowledge(member, records.subList(0, 1), AcknowledgeType.ACCEPT))
                .isEmpty();
        assertThat(acknowledge(member, records.subList(5, 10), AcknowledgeType.ACCEPT))
                .isEmpty();
        awaitOffsets(1, 4);
        CliFixture cli = new CliFixture(broker);
        assertThat(cli.out("lag --group %s --format json", group))
                .contains("\"committed_offset\":1,\"end_offset\":10,\"offset_lag\":9,\"lag\":4,");
        assertThat(cli.out("lag")).containsPattern(group + " +" + group + " +\\S+ +4 ");
        assertThat(cli.out("group describe %s", group)).contains("share").containsPattern(group + " +0 +1 +10 ");
        assertThat(cli.failure("group seek %s --to start", group)).contains("has a member");

        awaitNoMembers();
        cli.out("group seek %s --to 8", group);
        assertThat(offsets().get(partition).startOffset()).isEqualTo(8);
        cli.out("group delete %s", group);
        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }
}
