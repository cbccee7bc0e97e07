package dev.weir.consumer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.apache.kafka.common.utils.internals.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * The records of a batch that expands. Kafka's own iterator allocates whatever size a record claims. Here one that does not
 * fit knows its offset, and is read only when the consumer asks for its content, which is the one place where the
 * consumer survives an exception.
 */
final class BoundedRecordIterator implements CloseableIterator<Record> {
    /** Enough for the attributes, and the deltas of the timestamp and the offset. */
    private static final int MOST_PREFIX_BYTES = 16;

    private static final int MOST_VARINT_BYTES = 5;

    /** As varints: no key, no value, and no headers. */
    private static final byte[] NO_CONTENT = {1, 1, 0};

    private final TopicPartition partition;
    private final DefaultRecordBatch batch;
    private final PollAllowance allowance;
    private final InputStream in;
    private int remaining;

    /** Of the previous record, if it was never asked for. */
    private int unreadBytes;

    BoundedRecordIterator(
            TopicPartition partition, DefaultRecordBatch batch, BufferSupplier buffers, PollAllowance allowance) {
        this.partition = partition;
        this.batch = batch;
        this.allowance = allowance;
        this.in = batch.recordInputStream(buffers);
        this.remaining = batch.countOrNull();
    }

    @Override
    public boolean hasNext() {
        return remaining > 0;
    }

    @Override
    public Record next() {
        remaining--;
        try {
            in.skipNBytes(unreadBytes);
            unreadBytes = 0;
            int size = ByteUtils.readVarint(in);
            if (size < 0) {
                throw new InvalidRecordException("a record has the size " + size);
            }
            boolean fits = size <= allowance.limits.recordBytes() && allowance.hasRoomFor(size);
            byte[] prefix = in.readNBytes(fits ? size : Math.min(size, MOST_PREFIX_BYTES));
            long headers = fits ? HeaderWeight.ofRecord(ByteBuffer.wrap(prefix)) : 0;
            if (fits && size + headers <= allowance.limits.recordBytes() && allowance.tryTake(size + headers)) {
                return parse(prefix, size);
            }
            unreadBytes = size - prefix.length;
            return new Deferred(prefix, size).asRecord();
        } catch (IOException | IllegalArgumentException | BufferUnderflowException e) {
            throw unreadable(e);
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Record parse(byte[] bytes, int size) {
        ByteBuffer record = ByteBuffer.allocate(MOST_VARINT_BYTES + bytes.length);
        ByteUtils.writeVarint(size, record);
        record.put(bytes);
        boolean isAppendTime = batch.timestampType() == TimestampType.LOG_APPEND_TIME;
        return DefaultRecord.readFrom(
                record.flip(),
                batch.baseOffset(),
                batch.baseTimestamp(),
                batch.baseSequence(),
                isAppendTime ? batch.maxTimestamp() : null);
    }

    private KafkaException unreadable(Exception cause) {
        return new KafkaException(
                "The batch of %s at %d does not decompress".formatted(partition, batch.baseOffset()), cause);
    }

    private final class Deferred {
        /** As much of the record as has been read. */
        private byte[] prefix;

        private final int size;
        private final int contentStart;
        private final long offset;
        private @Nullable Record record;
        private @Nullable KafkaException failure;

        Deferred(byte[] prefix, int size) {
            ByteBuffer fields = ByteBuffer.wrap(prefix).position(1);
            ByteUtils.readVarlong(fields);
            this.offset = batch.baseOffset() + ByteUtils.readVarint(fields);
            this.contentStart = fields.position();
            this.prefix = prefix;
            this.size = size;
        }

        Record asRecord() {
            return Proxies.of(Record.class, (method, arguments) -> switch (method.getName()) {
                case "offset" -> offset;
                case "ensureValid" -> null; // The batch's checksum covers its records.
                default -> Proxies.forward(load(), method, arguments);
            });
        }

        private Record load() {
            if (record != null) {
                return record;
            } else if (failure != null) {
                throw failure;
            }
            ExpansionLimits limits = allowance.limits;
            try {
                long weight = size > limits.recordBytes() ? size : size + readWhole();
                boolean oversized = weight > limits.recordBytes();
                if (oversized && !limits.emptiesOversized()) {
                    throw new OversizedRecordException(partition, offset, weight, limits.recordBytes());
                } else if (!allowance.tryTake(weight)) {
                    throw new PollAllowance.Spent();
                }
                record = oversized ? withoutContent() : parse(prefix, size);
                return record;
            } catch (OversizedRecordException | PollAllowance.Spent notNow) {
                throw notNow;
            } catch (IOException | KafkaException e) {
                failure = unreadable(e);
                throw failure;
            }
        }

        /** Returns the weight of its headers. */
        private long readWhole() throws IOException {
            if (unreadBytes > 0) {
                if (!allowance.hasRoomFor(size)) {
                    throw new PollAllowance.Spent();
                }
                byte[] whole = Arrays.copyOf(prefix, size);
                int length = prefix.length + in.readNBytes(whole, prefix.length, unreadBytes);
                prefix = length == size ? whole : Arrays.copyOf(whole, length);
                unreadBytes = 0;
            }
            return HeaderWeight.ofRecord(ByteBuffer.wrap(prefix));
        }

        private Record withoutContent() {
            byte[] bare = ByteBuffer.allocate(contentStart + NO_CONTENT.length)
                    .put(prefix, 0, contentStart)
                    .put(NO_CONTENT)
                    .array();
            return parse(bare, bare.length);
        }
    }
}
