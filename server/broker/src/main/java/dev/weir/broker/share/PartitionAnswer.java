package dev.weir.broker.share;

import dev.weir.broker.api.RecordParts;
import dev.weir.broker.fetch.FetchContext;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.apache.kafka.common.message.ShareFetchResponseData.AcquiredRecords;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** What a response says of one partition. Its receiver releases it. */
final class PartitionAnswer implements RecordParts {
    Errors fetchError = Errors.NONE;
    ApiError acknowledgeError = ApiError.NONE;
    List<AcquiredRecords> acquired = List.of();

    private @Nullable ByteBuf records;
    private Runnable uncount = () -> {};

    /** Copies the batches, so that a client that reads slowly keeps no window alive. */
    void take(Acquisition taken, FetchContext context) {
        ByteBuf buffer = context.buffers().take(taken.bytes);
        taken.batches.forEach(batch -> buffer.writeBytes(batch.bytes().slice(batch.start(), batch.sizeInBytes())));
        records = buffer;
        acquired = taken.acquired;
        int bytes = taken.bytes;
        context.responses().acquire(bytes);
        uncount = () -> context.responses().release(bytes);
    }

    /** A partition that has just changed its lane may be answered for twice. Only one of the two can have records. */
    PartitionAnswer mergedWith(PartitionAnswer other) {
        PartitionAnswer kept = other.records == null ? this : other;
        kept.fetchError = fetchError == Errors.NONE ? other.fetchError : fetchError;
        kept.acknowledgeError = acknowledgeError.isFailure() ? acknowledgeError : other.acknowledgeError;
        return kept;
    }

    @Override
    public int sizeInBytes() {
        return records == null ? 0 : records.readableBytes();
    }

    @Override
    public void writeTo(RecordParts.Sink sink) {
        if (records != null) {
            sink.bytes(records, sizeInBytes());
        }
    }

    void release() {
        if (records != null) {
            records.release();
            uncount.run();
        }
    }
}
