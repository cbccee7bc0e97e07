package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.log.memory.RecordWeigher.Weight;
import dev.weir.log.memory.StateKind;
import org.jspecify.annotations.Nullable;

/** The heap that a record of metadata leads to. */
public final class MetadataWeights {
    private MetadataWeights() {}

    public static @Nullable Weight of(byte[] key, byte[] value) {
        long bytes = (long) key.length + value.length;
        return switch (key[0]) {
            case MetadataRecords.TOPIC -> new Weight(StateKind.TOPICS, ofStoredTopic(key, value), false);
            case MetadataRecords.SETTINGS -> new Weight(StateKind.TOPICS, 1000 + 8 * bytes, false);
            case AccessRecords.ACL, AccessRecords.USER, AccessRecords.QUOTA ->
                new Weight(StateKind.ACCESS, 1200 + 8 * bytes, false);
            default -> null;
        };
    }

    private static long ofStoredTopic(byte[] key, byte[] value) {
        StoredMetadata stored = new StoredMetadata();
        try {
            MetadataRecords.read(key, value, stored);
        } catch (UnreadableRecordException reportedByTheController) {
            return 0;
        }
        return of(stored.topics.get(0));
    }

    /** Every node counts every partition, with its rows in a lag report, since a lane may move to any of them. */
    static long of(TopicRecord topic) {
        long settingsBytes = topic.overrides().entrySet().stream()
                .mapToLong(setting -> 200
                        + 8L * (setting.getKey().length() + setting.getValue().length()))
                .sum();
        long partitionBytes = topic.deleted() ? 50 : 3000 + 6L * topic.name().length();
        return 1800 + settingsBytes + topic.lanes().size() * partitionBytes;
    }
}
