package dev.weir.broker;

import dev.weir.broker.metadata.MetadataWeights;
import dev.weir.broker.stored.CoordinatorRecordTypes;
import dev.weir.log.LaneId;
import dev.weir.log.memory.RecordWeigher;
import dev.weir.log.memory.RecordWeigher.Weight;
import dev.weir.log.memory.StateKind;
import org.jspecify.annotations.Nullable;

/**
 * The heap that each stored record may take at once: in the table, as a coordinator's objects, and in the copies that a checkpoint
 * and a start make. A follower counts all of it too, since it may come to lead.
 */
public final class RecordWeights implements RecordWeigher {
    @Override
    public @Nullable Weight weigh(LaneId lane, byte[] key, byte[] value) {
        if (lane.equals(LaneId.METADATA)) {
            return MetadataWeights.of(key, value);
        }
        long copies = 5L * (key.length + value.length);
        return switch (key[0]) {
            case CoordinatorRecordTypes.OFFSET -> new Weight(StateKind.COMMITS, 550 + copies, false);
            case CoordinatorRecordTypes.PENDING_OFFSET -> new Weight(StateKind.TRANSACTIONS, 650 + copies, true);
            // Each partition that it names, in 20 bytes, will get a producer's state with the marker.
            case CoordinatorRecordTypes.TRANSACTIONAL_ID ->
                new Weight(StateKind.TRANSACTIONS, copies + 35L * value.length, false);
            case CoordinatorRecordTypes.CONSUMER_MEMBER, CoordinatorRecordTypes.SHARE_MEMBER ->
                new Weight(StateKind.GROUPS, 1000 + copies + 8L * value.length, false);
            // A task, in a dozen bytes, and a topic's name each become entries in several maps.
            case CoordinatorRecordTypes.STREAMS_MEMBER, CoordinatorRecordTypes.STREAMS_TOPOLOGY ->
                new Weight(StateKind.GROUPS, 1000 + copies + 15L * value.length, false);
            // A data lane's notes on the object store, whose keys are words.
            case 's' -> new Weight(StateKind.SEGMENTS, copies, false);
            default -> new Weight(StateKind.GROUPS, 500 + copies + value.length, false);
        };
    }
}
