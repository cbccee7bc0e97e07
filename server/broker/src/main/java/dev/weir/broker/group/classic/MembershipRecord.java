package dev.weir.broker.group.classic;

import static dev.weir.broker.stored.CoordinatorRecordTypes.MEMBERSHIP;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.GroupProtocol;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.table.TableChange;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;

/**
 * A classic group at rest: stable if it has members, and empty otherwise. docs/internals/metadata-format.md gives its stored form.
 *
 * @param protocolName empty if there are no members, as is {@code leaderId}
 * @param sinceMillis when the group came to rest, by the wall clock
 */
public record MembershipRecord(
        String protocolType,
        int generation,
        String protocolName,
        String leaderId,
        long sinceMillis,
        List<ClassicMemberRecord> members) {
    private static final byte VERSION = 0;

    TableChange put(String groupId) {
        FieldWriter value = FieldWriter.value(VERSION)
                .string(protocolType)
                .int32(generation)
                .string(protocolName)
                .string(leaderId)
                .int64(sinceMillis)
                .list(members, MembershipRecord::writeMember);
        return TableChange.put(FieldWriter.key(MEMBERSHIP).string(groupId).toBytes(), value.toBytes());
    }

    public static MembershipRecord read(byte[] value) {
        FieldReader in = FieldReader.value("group membership", value, VERSION);
        return new MembershipRecord(
                in.string(), in.int32(), in.string(), in.string(), in.int64(), in.list(MembershipRecord::readMember));
    }

    private static void writeMember(FieldWriter out, ClassicMemberRecord member) {
        out.string(member.memberId())
                .nullableString(member.instanceId())
                .string(member.clientId())
                .string(member.clientHost())
                .int32(member.sessionTimeoutMillis())
                .int32(member.rebalanceTimeoutMillis())
                .list(member.protocols(), (to, protocol) -> protocol.writeTo(to))
                .bytes(member.assignment().get());
    }

    private static ClassicMemberRecord readMember(FieldReader in) {
        return new ClassicMemberRecord(
                in.string(),
                in.nullableString(),
                in.string(),
                in.string(),
                in.int32(),
                in.int32(),
                in.list(GroupProtocol::readFrom),
                Bytes.wrap(in.bytes()));
    }
}
