package dev.weir.broker.group.store;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_MEMBER;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.table.TableChange;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The stored form of groups that use the consumer protocol, as docs/metadata-format.md describes it. */
public final class ConsumerGroupRecords {
    private static final byte VERSION = 0;

    private ConsumerGroupRecords() {}

    public static TableChange putGroup(String groupId, int epoch, long emptySinceMillis) {
        return TableChange.put(
                groupKey(groupId),
                FieldWriter.value(VERSION).int32(epoch).int64(emptySinceMillis).toBytes());
    }

    public static TableChange removeGroup(String groupId) {
        return TableChange.remove(groupKey(groupId));
    }

    public static TableChange putMember(String groupId, ConsumerMemberRecord member) {
        MemberSubscription subscription = member.subscription();
        FieldWriter value = FieldWriter.value(VERSION)
                .nullableString(subscription.instanceId())
                .nullableString(subscription.rackId())
                .string(subscription.clientId())
                .string(subscription.clientHost())
                .int32(subscription.rebalanceTimeoutMillis())
                .list(subscription.topics(), FieldWriter::string)
                .string(subscription.regex())
                .string(subscription.assignor())
                .int32(member.epoch())
                .int32(member.previousEpoch())
                .list(member.target(), FieldWriter::partition)
                .list(
                        member.held().entrySet(),
                        (out, held) -> out.partition(held.getKey()).int32(held.getValue()))
                .list(member.revoking(), FieldWriter::partition);
        return TableChange.put(memberKey(groupId, member.memberId()), value.toBytes());
    }

    public static TableChange removeMember(String groupId, String memberId) {
        return TableChange.remove(memberKey(groupId, memberId));
    }

    static void readGroup(FieldReader key, byte[] value, GroupRecords.Visitor visitor) {
        FieldReader in = FieldReader.value("consumer group", value, VERSION);
        visitor.consumerGroup(key.string(), in.int32(), in.int64());
    }

    static void readMember(FieldReader key, byte[] value, GroupRecords.Visitor visitor) {
        FieldReader in = FieldReader.value("consumer group member", value, VERSION);
        visitor.consumerMember(
                key.string(),
                new ConsumerMemberRecord(
                        key.string(),
                        new MemberSubscription(
                                in.nullableString(),
                                in.nullableString(),
                                in.string(),
                                in.string(),
                                in.int32(),
                                Set.copyOf(in.list(FieldReader::string)),
                                in.string(),
                                in.string()),
                        in.int32(),
                        in.int32(),
                        Set.copyOf(in.list(FieldReader::partition)),
                        in.list(held -> Map.entry(held.partition(), held.int32())).stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                        Set.copyOf(in.list(FieldReader::partition))));
    }

    private static byte[] groupKey(String groupId) {
        return FieldWriter.key(CONSUMER_GROUP).string(groupId).toBytes();
    }

    private static byte[] memberKey(String groupId, String memberId) {
        return FieldWriter.key(CONSUMER_MEMBER).string(groupId).string(memberId).toBytes();
    }
}
