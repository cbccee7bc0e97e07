package dev.weir.broker.group.store;

import static dev.weir.broker.stored.CoordinatorRecordTypes.OFFSET;
import static dev.weir.broker.stored.CoordinatorRecordTypes.PENDING_OFFSET;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionNumber;

/** The stored form of committed and pending offsets, as docs/internals/metadata-format.md describes it. */
public final class OffsetRecords {
    private static final byte VERSION = 0;

    private OffsetRecords() {}

    /** An offset that a transaction has sent, and that awaits its marker. */
    public record Pending(TransactionNumber number, CommittedOffset offset) {}

    public static byte[] offsetKey(String groupId, PartitionId partition) {
        return FieldWriter.key(OFFSET).string(groupId).partition(partition).toBytes();
    }

    public static TableChange putOffset(String groupId, PartitionId partition, CommittedOffset offset) {
        return TableChange.put(offsetKey(groupId, partition), withOffset(FieldWriter.value(VERSION), offset));
    }

    public static TableChange removeOffset(String groupId, PartitionId partition) {
        return TableChange.remove(offsetKey(groupId, partition));
    }

    public static CommittedOffset readOffset(byte[] value) {
        return readOffset(FieldReader.value("committed offset", value, VERSION));
    }

    /** What the keys of all the producer's pending offsets start with. */
    public static FieldWriter pendingPrefix(String groupId, long producerId) {
        return FieldWriter.key(PENDING_OFFSET).string(groupId).int64(producerId);
    }

    public static TableChange putPending(String groupId, long producerId, PartitionId partition, Pending pending) {
        return TableChange.put(
                pendingPrefix(groupId, producerId).partition(partition).toBytes(),
                withOffset(FieldWriter.value(VERSION).int64(pending.number().value()), pending.offset()));
    }

    public static TableChange removePending(String groupId, long producerId, PartitionId partition) {
        return TableChange.remove(
                pendingPrefix(groupId, producerId).partition(partition).toBytes());
    }

    public static Pending readPending(byte[] value) {
        FieldReader in = FieldReader.value("pending offset", value, VERSION);
        return new Pending(new TransactionNumber(in.int64()), readOffset(in));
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
}
