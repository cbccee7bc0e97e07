package dev.weir.broker.group.store;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_MEMBER;
import static dev.weir.broker.stored.CoordinatorRecordTypes.MEMBERSHIP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.PENDING_OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.TRANSACTIONAL_ID;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionNumber;
import org.apache.kafka.common.utils.Bytes;

/** The stored form of groups, as docs/metadata-format.md describes it. */
public final class GroupRecords {
    private static final byte VERSION = 0;

    private GroupRecords() {}

    /** Receives the records of a table. */
    public interface Visitor {
        void membership(String groupId, MembershipRecord membership);

        void consumerGroup(String groupId, int epoch, long emptySinceMillis);

        void consumerMember(String groupId, ConsumerMemberRecord member);

        void offset(String groupId, PartitionId partition, CommittedOffset offset);

        void pending(
                String groupId,
                long producerId,
                PartitionId partition,
                TransactionNumber number,
                CommittedOffset offset);
    }

    public static TableChange putMembership(String groupId, MembershipRecord membership) {
        FieldWriter value = FieldWriter.value(VERSION)
                .string(membership.protocolType())
                .int32(membership.generation())
                .string(membership.protocolName())
                .string(membership.leaderId())
                .int64(membership.sinceMillis())
                .list(membership.members(), GroupRecords::writeMember);
        return TableChange.put(membershipKey(groupId), value.toBytes());
    }

    public static TableChange removeMembership(String groupId) {
        return TableChange.remove(membershipKey(groupId));
    }

    public static TableChange putOffset(String groupId, PartitionId partition, CommittedOffset offset) {
        return TableChange.put(offsetKey(groupId, partition), withOffset(FieldWriter.value(VERSION), offset));
    }

    public static TableChange putPending(
            String groupId, long producerId, TransactionNumber number, PartitionId partition, CommittedOffset offset) {
        return TableChange.put(
                pendingKey(groupId, producerId, partition),
                withOffset(FieldWriter.value(VERSION).int64(number.value()), offset));
    }

    public static TableChange removePending(String groupId, long producerId, PartitionId partition) {
        return TableChange.remove(pendingKey(groupId, producerId, partition));
    }

    public static TableChange removeOffset(String groupId, PartitionId partition) {
        return TableChange.remove(offsetKey(groupId, partition));
    }

    /** Throws {@link UnreadableRecordException} for a record that this release does not know. */
    public static void read(byte[] keyBytes, byte[] value, Visitor visitor) {
        FieldReader key = FieldReader.key("coordinator", keyBytes);
        byte type = key.int8();
        switch (type) {
            case MEMBERSHIP -> visitor.membership(key.string(), readMembership(value));
            case OFFSET ->
                visitor.offset(
                        key.string(),
                        key.partition(),
                        readOffset(FieldReader.value("committed offset", value, VERSION)));
            case PENDING_OFFSET -> {
                FieldReader in = FieldReader.value("pending offset", value, VERSION);
                visitor.pending(
                        key.string(), key.int64(), key.partition(), new TransactionNumber(in.int64()), readOffset(in));
            }
            case CONSUMER_GROUP -> ConsumerGroupRecords.readGroup(key, value, visitor);
            case CONSUMER_MEMBER -> ConsumerGroupRecords.readMember(key, value, visitor);
            case TRANSACTIONAL_ID -> {}
            default -> throw key.unknown("type", type);
        }
    }

    private static byte[] membershipKey(String groupId) {
        return FieldWriter.key(MEMBERSHIP).string(groupId).toBytes();
    }

    private static byte[] offsetKey(String groupId, PartitionId partition) {
        return FieldWriter.key(OFFSET).string(groupId).partition(partition).toBytes();
    }

    private static byte[] pendingKey(String groupId, long producerId, PartitionId partition) {
        return FieldWriter.key(PENDING_OFFSET)
                .string(groupId)
                .int64(producerId)
                .partition(partition)
                .toBytes();
    }

    private static byte[] withOffset(FieldWriter value, CommittedOffset offset) {
        return value.int64(offset.offset())
                .int32(offset.leaderEpoch())
                .string(offset.metadata())
                .int64(offset.committedAtMillis())
                .int64(offset.retentionMillis())
                .int64(offset.arrival())
                .toBytes();
    }

    private static CommittedOffset readOffset(FieldReader in) {
        return new CommittedOffset(in.int64(), in.int32(), in.string(), in.int64(), in.int64(), in.int64());
    }

    private static MembershipRecord readMembership(byte[] value) {
        FieldReader in = FieldReader.value("group membership", value, VERSION);
        return new MembershipRecord(
                in.string(), in.int32(), in.string(), in.string(), in.int64(), in.list(GroupRecords::readMember));
    }

    private static void writeMember(FieldWriter out, MemberRecord member) {
        out.string(member.memberId())
                .nullableString(member.instanceId())
                .string(member.clientId())
                .string(member.clientHost())
                .int32(member.sessionTimeoutMillis())
                .int32(member.rebalanceTimeoutMillis())
                .list(member.protocols(), GroupRecords::writeProtocol)
                .bytes(member.assignment().get());
    }

    private static MemberRecord readMember(FieldReader in) {
        return new MemberRecord(
                in.string(),
                in.nullableString(),
                in.string(),
                in.string(),
                in.int32(),
                in.int32(),
                in.list(GroupRecords::readProtocol),
                Bytes.wrap(in.bytes()));
    }

    private static void writeProtocol(FieldWriter out, GroupProtocol protocol) {
        out.string(protocol.name()).bytes(protocol.metadata().get());
    }

    private static GroupProtocol readProtocol(FieldReader in) {
        return new GroupProtocol(in.string(), Bytes.wrap(in.bytes()));
    }
}
