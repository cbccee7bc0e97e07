package dev.weir.broker.offsetstopic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.classic.MembershipRecord;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.segment.DerivedRead;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SortedMap;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as Kafka's OffsetCommitKey and -Value, and GroupMetadataKey and -Value. Values have version 3, the last
 * without tagged fields, which old and new readers both understand.
 */
record RecordEncoder(SortedMap<Long, GroupRecord> records, int leaderEpoch) implements DerivedRead {
    private static final int OFFSET_COMMIT_KEY = 1;
    private static final int GROUP_METADATA_KEY = 2;
    private static final int VERSION = 3;

    /** The only one that has a time of expiry, and Kafka's choice for a commit that named its retention. */
    private static final int VERSION_WITH_EXPIRY = 1;

    /** A response is cut between batches, and a small one wastes little. */
    private static final int BATCH_BYTES = 16 * 1024;

    /** No record's framing takes more. */
    private static final int FRAMING_BYTES = 32;

    @Override
    public @Nullable BatchHeader firstBatch(int maxBytes, boolean atLeastOne) {
        long baseOffset = records.firstKey();
        MemoryRecordsBuilder batch = MemoryRecords.builder(
                ByteBuffer.allocate(512), Compression.NONE, TimestampType.CREATE_TIME, baseOffset);
        for (Map.Entry<Long, GroupRecord> entry : records.entrySet()) {
            if (entry.getKey() - baseOffset > Integer.MAX_VALUE) {
                break;
            }
            GroupRecord record = entry.getValue();
            ByteBuffer key = keyOf(record);
            ByteBuffer value = valueOf(record);
            long bytes = (long) Math.max(BatchHeader.BYTES, batch.estimatedSizeInBytes())
                    + FRAMING_BYTES
                    + key.remaining()
                    + (value == null ? 0 : value.remaining());
            boolean isFirst = batch.numRecords() == 0;
            if (isFirst ? bytes > maxBytes && !atLeastOne : bytes > Math.min(maxBytes, BATCH_BYTES)) {
                break;
            }
            batch.appendWithOffset(entry.getKey(), Math.max(0, record.timestamp()), key, value, Record.EMPTY_HEADERS);
        }
        if (batch.numRecords() == 0) {
            return null;
        }
        BatchHeader built = new BatchHeader(batch.build().buffer(), 0);
        built.place(baseOffset, leaderEpoch);
        return built;
    }

    private static ByteBuffer keyOf(GroupRecord record) {
        ByteBuf out = Unpooled.buffer().writeShort(record.isCommit() ? OFFSET_COMMIT_KEY : GROUP_METADATA_KEY);
        writeString(out, record.groupId());
        if (record.isCommit()) {
            writeString(out, requireNonNull(record.topicName()));
            out.writeInt(record.partition().index());
        }
        return out.nioBuffer();
    }

    private static @Nullable ByteBuffer valueOf(GroupRecord record) {
        byte[] stored = record.value();
        if (stored == null) {
            return null;
        }
        ByteBuf out = Unpooled.buffer();
        if (record.isCommit()) {
            writeCommit(out, OffsetRecords.readOffset(stored));
        } else {
            writeMembership(out, MembershipRecord.read(stored));
        }
        return out.nioBuffer();
    }

    private static void writeCommit(ByteBuf out, CommittedOffset commit) {
        boolean expires = commit.retentionMillis() != CommittedOffset.DEFAULT_RETENTION;
        out.writeShort(expires ? VERSION_WITH_EXPIRY : VERSION).writeLong(commit.offset());
        if (!expires) {
            out.writeInt(commit.leaderEpoch());
        }
        writeString(out, commit.metadata());
        out.writeLong(commit.committedAtMillis());
        if (expires) {
            out.writeLong(commit.committedAtMillis()
                    + Math.min(commit.retentionMillis(), Long.MAX_VALUE - commit.committedAtMillis()));
        }
    }

    private static void writeMembership(ByteBuf out, MembershipRecord group) {
        boolean isEmpty = group.members().isEmpty();
        writeString(out.writeShort(VERSION), group.protocolType());
        out.writeInt(group.generation());
        writeString(out, isEmpty ? null : group.protocolName());
        writeString(out, isEmpty ? null : group.leaderId());
        out.writeLong(group.sinceMillis()).writeInt(group.members().size());
        for (ClassicMemberRecord member : group.members()) {
            writeString(out, member.memberId());
            writeString(out, member.instanceId());
            writeString(out, member.clientId());
            writeString(out, member.clientHost());
            out.writeInt(member.rebalanceTimeoutMillis()).writeInt(member.sessionTimeoutMillis());
            byte[] subscription = member.protocols().stream()
                    .filter(protocol -> protocol.name().equals(group.protocolName()))
                    .map(protocol -> protocol.metadata().get())
                    .findFirst()
                    .orElse(new byte[0]);
            byte[] assignment = member.assignment().get();
            out.writeInt(subscription.length).writeBytes(subscription);
            out.writeInt(assignment.length).writeBytes(assignment);
        }
    }

    /** One that came as malformed UTF-8 may have outgrown its length field, and is cut so that the rest can be read. */
    private static void writeString(ByteBuf out, @Nullable String text) {
        if (text == null) {
            out.writeShort(-1);
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            int length = Math.min(bytes.length, Short.MAX_VALUE);
            out.writeShort(length).writeBytes(bytes, 0, length);
        }
    }
}
