package dev.weir.broker.group.consumer;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_MEMBER;

import dev.weir.broker.group.GroupProtocol;
import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.table.TableChange;
import java.util.Set;

/** The stored form of groups that use the consumer protocol, as docs/internals/metadata-format.md describes it. */
final class ConsumerGroupRecords {
    private static final byte VERSION = 0;

    /** Only the record of a classic member has it, so an earlier release reads every other. */
    private static final byte CLASSIC_MEMBER_VERSION = 1;

    private ConsumerGroupRecords() {}

    /** The group's own record. Its time counts only while there are no members. */
    record GroupEpoch(int epoch, long emptySinceMillis) {}

    static TableChange putGroup(String groupId, GroupEpoch group) {
        return TableChange.put(
                FieldWriter.key(CONSUMER_GROUP).string(groupId).toBytes(),
                FieldWriter.value(VERSION)
                        .int32(group.epoch())
                        .int64(group.emptySinceMillis())
                        .toBytes());
    }

    static TableChange putMember(String groupId, ConsumerMemberRecord member) {
        MemberSubscription subscription = member.subscription();
        MemberSubscription.Classic classic = subscription.classic();
        FieldWriter value = FieldWriter.value(classic == null ? VERSION : CLASSIC_MEMBER_VERSION)
                .nullableString(subscription.instanceId())
                .nullableString(subscription.rackId())
                .string(subscription.clientId())
                .string(subscription.clientHost())
                .int32(subscription.rebalanceTimeoutMillis())
                .list(subscription.topics(), FieldWriter::string)
                .string(subscription.regex())
                .string(subscription.assignor());
        if (classic != null) {
            value.int32(classic.sessionTimeoutMillis())
                    .list(classic.protocols(), (out, protocol) -> protocol.writeTo(out));
        }
        member.progress().writeTo(value, FieldWriter::partition);
        return TableChange.put(memberKey(groupId, member.memberId()), value.toBytes());
    }

    static TableChange removeMember(String groupId, String memberId) {
        return TableChange.remove(memberKey(groupId, memberId));
    }

    static GroupEpoch readGroup(byte[] value) {
        FieldReader in = FieldReader.value("consumer group", value, VERSION);
        return new GroupEpoch(in.int32(), in.int64());
    }

    static ConsumerMemberRecord readMember(String memberId, byte[] value) {
        FieldReader in = FieldReader.value("consumer group member", value, CLASSIC_MEMBER_VERSION);
        return new ConsumerMemberRecord(
                memberId,
                new MemberSubscription(
                        in.nullableString(),
                        in.nullableString(),
                        in.string(),
                        in.string(),
                        in.int32(),
                        Set.copyOf(in.list(FieldReader::string)),
                        in.string(),
                        in.string(),
                        value[0] == VERSION
                                ? null
                                : new MemberSubscription.Classic(in.int32(), in.list(GroupProtocol::readFrom))),
                MemberProgress.readFrom(in, FieldReader::partition));
    }

    static byte[] memberKey(String groupId, String memberId) {
        return FieldWriter.key(CONSUMER_MEMBER).string(groupId).string(memberId).toBytes();
    }
}
