package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.record.TimestampType;

/**
 * A validated batch for one partition. Its bytes must stay unchanged until the append is answered.
 *
 * @param writeCaching whether to acknowledge it before it is synced
 * @param barred asked when the append's turn comes; if true it is refused, so as not to overtake one that was
 */
public record AppendRequest(
        PartitionId partition,
        ByteBuffer batch,
        TimestampType timestampType,
        boolean writeCaching,
        BooleanSupplier barred) {

    public AppendRequest(PartitionId partition, ByteBuffer batch, TimestampType timestampType, boolean writeCaching) {
        this(partition, batch, timestampType, writeCaching, () -> false);
    }
}
