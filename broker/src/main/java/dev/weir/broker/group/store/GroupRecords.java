package dev.weir.broker.group.store;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import org.apache.kafka.common.utils.Bytes;

/** The stored form of groups, as docs/metadata-format.md describes it. */
public final class GroupRecords {
    private static final byte MEMBERSHIP = 16;
    private static final byte OFFSET = 17;
    private static final byte VERSION = 0;

    private GroupRecords() {}

    /** Receives the records of a table. */
    public interface Visitor {
        void membership(String groupId, MembershipRecord membership);

        void offset(String groupId, PartitionId partition, CommittedOffset offset);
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
        FieldWriter value = FieldWriter.value(VERSION)
                .int64(offset.offset())
                .int32(offset.leaderEpoch())
                .string(offset.metadata())
                .int64(offset.committedAtMillis())
                .int64(offset.retentionMillis());
        return TableChange.put(offsetKey(groupId, partition), value.toBytes());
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
            case OFFSET -> visitor.offset(key.string(), new PartitionId(key.topicId(), key.int32()), readOffset(value));
            default -> throw key.unknown("type", type);
        }
    }

    private static byte[] membershipKey(String groupId) {
        return FieldWriter.key(MEMBERSHIP).string(groupId).toBytes();
    }

    private static byte[] offsetKey(String groupId, PartitionId partition) {
        return FieldWriter.key(OFFSET)
                .string(groupId)
                .topicId(partition.topic())
                .int32(partition.index())
                .toBytes();
    }

    private static CommittedOffset readOffset(byte[] value) {
        FieldReader in = FieldReader.value("committed offset", value, VERSION);
        return new CommittedOffset(in.int64(), in.int32(), in.string(), in.int64(), in.int64());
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
