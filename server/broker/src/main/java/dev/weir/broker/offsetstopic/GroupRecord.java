package dev.weir.broker.offsetstopic;

import static dev.weir.broker.stored.CoordinatorRecordTypes.MEMBERSHIP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.OFFSET;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.classic.MembershipRecord;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.PartitionId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A commit, a classic group's membership, or the removal of either, still in its stored form.
 *
 * @param value null for a tombstone. The array is the table's own
 * @param topicName that of a commit, and null for a membership or if the topic has been deleted
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record GroupRecord(
        byte[] key, byte @Nullable [] value, @Nullable String topicName, long timestamp) {
    /** With its entries in the maps of {@link CompactedRecords}. */
    private static final long OVERHEAD_BYTES = 240;

    /** Empty for what Kafka's readers have no use for. That includes a transaction's offsets, until its commit stores them again. */
    static Optional<GroupRecord> of(byte[] key, byte @Nullable [] value, Catalog catalog, long nowMillis) {
        if (key[0] == MEMBERSHIP) {
            long timestamp =
                    value == null ? nowMillis : MembershipRecord.read(value).sinceMillis();
            return Optional.of(new GroupRecord(key, value, null, timestamp));
        } else if (key[0] != OFFSET) {
            return Optional.empty();
        }
        Topic topic = catalog.topic(partitionOf(key).topic());
        long timestamp =
                value == null ? nowMillis : OffsetRecords.readOffset(value).committedAtMillis();
        return Optional.of(new GroupRecord(key, value, topic == null ? null : topic.name(), timestamp));
    }

    /** Says that the group with an empty id has no members, which is always so. */
    static GroupRecord placeholder(long nowMillis) {
        return new GroupRecord(FieldWriter.key(MEMBERSHIP).string("").toBytes(), null, null, nowMillis);
    }

    boolean isCommit() {
        return key[0] == OFFSET;
    }

    String groupId() {
        return fieldsOf(key).string();
    }

    PartitionId partition() {
        return partitionOf(key);
    }

    private static PartitionId partitionOf(byte[] key) {
        FieldReader fields = fieldsOf(key);
        fields.string();
        return fields.partition();
    }

    private static FieldReader fieldsOf(byte[] key) {
        FieldReader fields = FieldReader.key("coordinator", key);
        fields.int8();
        return fields;
    }

    GroupRecord inTopicOf(GroupRecord earlier) {
        return new GroupRecord(key, value, earlier.topicName, timestamp);
    }

    /** Without the value, which is the table's for as long as the record is current. */
    long heapBytes() {
        return OVERHEAD_BYTES + key.length;
    }
}
