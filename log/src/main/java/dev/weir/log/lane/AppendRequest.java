package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import java.nio.ByteBuffer;
import org.apache.kafka.common.record.TimestampType;

/**
 * A validated batch for one partition. Its bytes must stay unchanged until the append is answered.
 *
 * @param writeCaching whether to acknowledge it before it is synced
 */
public record AppendRequest(
        PartitionId partition, ByteBuffer batch, TimestampType timestampType, boolean writeCaching) {}
