package dev.weir.admin.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Decompresses a batch as a stream, and keeps only the start of each field. Kafka's own iterators hold a record whole. */
final class BatchReader implements AutoCloseable {

    private final TopicPartition partition;
    private final DefaultRecordBatch batch;
    private final InputStream in;
    private int unread;

    BatchReader(TopicPartition partition, DefaultRecordBatch batch, BufferSupplier buffers) {
        this.partition = partition;
        this.batch = batch;
        in = batch.recordInputStream(buffers);
        unread = batch.countOrNull();
    }

    boolean hasNext() {
        return unread > 0;
    }

    /** The value gets {@code maxBytes}, and the key and the headers a quarter of that each. */
    RecordExcerpt next(int maxBytes) throws IOException {
        unread--;
        skipLengthAndAttributes();
        long createTime = batch.baseTimestamp() + ByteUtils.readVarlong(in);
        long timestamp = batch.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : createTime;
        long offset = batch.baseOffset() + ByteUtils.readVarint(in);
        RecordExcerpt.Bytes key = field(maxBytes / 4);
        RecordExcerpt.Bytes value = field(maxBytes);
        int headerCount = ByteUtils.readVarint(in);
        return new RecordExcerpt(
                partition, offset, timestamp, key, value, headers(headerCount, maxBytes / 4), headerCount);
    }

    private void skipLengthAndAttributes() throws IOException {
        ByteUtils.readVarint(in);
        in.skipNBytes(1);
    }

    private List<RecordExcerpt.Header> headers(int count, int maxBytes) throws IOException {
        List<RecordExcerpt.Header> headers = new ArrayList<>();
        long room = maxBytes;
        for (int index = 0; index < count; index++) {
            room -= RecordExcerpt.HEADER_BYTES;
            RecordExcerpt.Bytes name = field(room);
            if (name == null) {
                throw new IOException("a header has no name");
            }
            room -= name.length();
            RecordExcerpt.Bytes value = field(room);
            if (room >= 0) {
                headers.add(new RecordExcerpt.Header(new String(name.start(), UTF_8), value));
            }
            room -= value == null ? 0 : value.length();
        }
        return headers;
    }

    private RecordExcerpt.@Nullable Bytes field(long room) throws IOException {
        int length = ByteUtils.readVarint(in);
        if (length < 0) {
            return null;
        }
        byte[] start = in.readNBytes((int) Math.min(length, Math.max(0, room)));
        in.skipNBytes(length - start.length);
        return new RecordExcerpt.Bytes(start, length);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
