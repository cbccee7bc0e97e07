package dev.weir.broker.route;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.ReadablePartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Where a request for one partition goes. */
public sealed interface PartitionRoute {

    /** Only a route for reading can lead to a derived partition. */
    record To(
            Topic topic,
            PartitionId partition,
            Lane lane,
            @Nullable DerivedPartition derived) implements PartitionRoute {
        public To(Topic topic, PartitionId partition, Lane lane) {
            this(topic, partition, lane, null);
        }

        /** Null if the lane does not have it. Call it on the lane's loop. */
        public @Nullable ReadablePartition readable() {
            return derived != null ? derived : lane.partition(partition);
        }

        /** Kafka's error for a request that names this leader epoch, or NONE. Call it on the lane's loop. */
        public Errors check(int currentLeaderEpoch) {
            if (!lane.mayAnswer()) {
                return lane.hasFailed() ? Errors.KAFKA_STORAGE_ERROR : Errors.NOT_LEADER_OR_FOLLOWER;
            }
            if (readable() == null) {
                return lane.isReplicated() ? Errors.NOT_LEADER_OR_FOLLOWER : Errors.UNKNOWN_TOPIC_OR_PARTITION;
            }
            if (currentLeaderEpoch == RecordBatch.NO_PARTITION_LEADER_EPOCH || currentLeaderEpoch == leaderEpoch()) {
                return Errors.NONE;
            }
            return currentLeaderEpoch < leaderEpoch() ? Errors.FENCED_LEADER_EPOCH : Errors.UNKNOWN_LEADER_EPOCH;
        }

        /** Like the partition itself, it is there once {@link #check} has passed. */
        public int leaderEpoch() {
            return derived != null ? lane.leaderEpoch() : log().leaderEpochIn(lane.leaderEpoch());
        }

        /** The partition itself, once {@link #check} has passed in the same loop task. */
        public PartitionLog log() {
            return requireNonNull(lane.partition(partition));
        }
    }

    /** The partition is given if it exists, and another node may lead it. */
    record Refused(Errors error, @Nullable PartitionId elsewhere) implements PartitionRoute {
        public Refused(Errors error) {
            this(error, null);
        }
    }
}
