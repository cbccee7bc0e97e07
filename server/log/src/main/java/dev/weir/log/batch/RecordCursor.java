package dev.weir.log.batch;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Steps through a batch's records without making objects of them. Compressed ones pass through a small window. */
final class RecordCursor implements Closeable {
    private static final int WINDOW_BYTES = 16 * 1024;

    /** A record's length, attributes and timestamp. */
    private static final int MAX_PREFIX_BYTES = 5 + 1 + 10;

    private static final int SCHEMA_PREFIX_BYTES = 5;

    private final ByteBuffer window;
    private final @Nullable InputStream decompressed;
    private int at;
    private int limit;
    private long bytesBeforeWindow;

    private int offsetDelta;
    private long timestampDelta;
    private boolean hasKey;
    private boolean hasValue;
    private @Nullable MessageDigest keyDigest;
    private boolean readsSchemaIds;
    private long keyId;
    private long valueId;

    /** Decompresses as the stock client does, so what passes here is what a consumer can read. */
    RecordCursor(BatchHeader batch) throws IOException {
        decompressed = stockStream(batch);
        if (decompressed == null) {
            window = batch.bytes();
            at = batch.start() + BatchHeader.BYTES;
            limit = batch.start() + batch.sizeInBytes();
            bytesBeforeWindow = -at;
        } else {
            window = CodecBuffers.ofThisThread().get(WINDOW_BYTES);
        }
    }

    private static @Nullable InputStream stockStream(BatchHeader batch) throws IOException {
        CompressionType codec = CompressionType.forId(batch.codecId());
        if (codec == CompressionType.SNAPPY) {
            SnappyFraming.check(batch.records());
        }
        return switch (codec) {
            case NONE -> null;
            case GZIP -> new GzipStreams(batch.records());
            case SNAPPY, LZ4, ZSTD ->
                Compression.of(codec)
                        .build()
                        .wrapForInput(batch.records(), BatchHeader.MAGIC, CodecBuffers.ofThisThread());
        };
    }

    /**
     * Moves over the next record, checking that its fields fill exactly the length that it declares. Returns false,
     * having read none of it, if it would end past the limit.
     */
    boolean nextWithin(long limitBytes) throws IOException {
        int length = readVarint();
        long end = bytesRead() + length;
        if (end > limitBytes) {
            return false;
        }
        readByte();
        timestampDelta = readVarlong();
        offsetDelta = readVarint();
        if (readsSchemaIds) {
            keyId = readSchemaId(end);
            valueId = readSchemaId(end);
            hasKey = keyId != BatchValidator.SchemaIdVisitor.NULL_FIELD;
            hasValue = valueId != BatchValidator.SchemaIdVisitor.NULL_FIELD;
        } else {
            hasKey = skipField(end, keyDigest);
            hasValue = skipField(end, null);
        }
        int headers = readVarint();
        if (headers < 0) {
            throw new MalformedRecordException("it has a negative number of headers");
        }
        for (int header = 0; header < headers; header++) {
            if (!skipField(end, null)) {
                throw new MalformedRecordException("a header has no key");
            }
            skipField(end, null);
        }
        if (bytesRead() != end) {
            throw new MalformedRecordException("its fields do not add up to its length of " + length);
        }
        return true;
    }

    /** Moves over the next record of a checked batch. Reads only its timestamp and offset. */
    void skipNext() throws IOException {
        int length = readVarint();
        long end = bytesRead() + length;
        readByte();
        timestampDelta = readVarlong();
        offsetDelta = readVarint();
        skip((int) (end - bytesRead()), null);
    }

    /** Leaves the two deltas unknown until the next {@link #skipNext}. */
    void skipUnread(int records) throws IOException {
        for (int left = records; left > 0; left--) {
            skip(readVarint(), null);
        }
    }

    /** From now on, the bytes of each key go to the digest. The batch must be in a heap buffer. */
    void digestKeysInto(MessageDigest digest) {
        keyDigest = digest;
    }

    /** Moves over the next record of a checked batch in a heap buffer, and writes it out. Reads only its timestamp. */
    void copyNext(OutputStream out) throws IOException {
        int length = readVarint();
        long end = bytesRead() + length;
        byte attributes = readByte();
        timestampDelta = readVarlong();
        int left = (int) (end - bytesRead());
        // A producer may have padded its numbers, so the length is worked out anew.
        ByteBuffer prefix = ByteBuffer.allocate(MAX_PREFIX_BYTES);
        ByteUtils.writeVarint(1 + ByteUtils.sizeOfVarlong(timestampDelta) + left, prefix);
        ByteUtils.writeVarlong(timestampDelta, prefix.put(attributes));
        out.write(prefix.array(), 0, prefix.position());
        while (left > 0) {
            requireMore();
            int step = Math.min(left, limit - at);
            out.write(window.array(), window.arrayOffset() + at, step);
            at += step;
            left -= step;
        }
    }

    /** From now on, {@link #nextWithin} notes the schema ids that keys and values begin with. */
    void readSchemaIds() {
        readsSchemaIds = true;
    }

    long keyId() {
        return keyId;
    }

    long valueId() {
        return valueId;
    }

    int offsetDelta() {
        return offsetDelta;
    }

    long timestampDelta() {
        return timestampDelta;
    }

    boolean hasKey() {
        return hasKey;
    }

    boolean hasValue() {
        return hasValue;
    }

    long bytesRead() {
        return bytesBeforeWindow + at;
    }

    boolean isExhausted() throws IOException {
        return at == limit && !refill();
    }

    /** Returns false for a null field. */
    private boolean skipField(long recordEnd, @Nullable MessageDigest digest) throws IOException {
        int length = readFieldLength(recordEnd);
        skip(length, digest);
        return length >= 0;
    }

    private int readFieldLength(long recordEnd) throws IOException {
        int length = readVarint();
        if (bytesRead() + Math.max(length, 0) > recordEnd) {
            throw new MalformedRecordException("a field runs past the record's end");
        }
        return length;
    }

    /** Moves over a field, whose id is the four bytes that follow a zero. */
    private long readSchemaId(long recordEnd) throws IOException {
        int length = readFieldLength(recordEnd);
        if (length < SCHEMA_PREFIX_BYTES) {
            skip(length, null);
            return length < 0 ? BatchValidator.SchemaIdVisitor.NULL_FIELD : BatchValidator.SchemaIdVisitor.NO_ID;
        }
        long prefix = 0;
        for (int i = 0; i < SCHEMA_PREFIX_BYTES; i++) {
            prefix = (prefix << Byte.SIZE) | Byte.toUnsignedInt(readByte());
        }
        skip(length - SCHEMA_PREFIX_BYTES, null);
        return prefix <= Integer.MAX_VALUE ? prefix : BatchValidator.SchemaIdVisitor.NO_ID;
    }

    private void skip(int length, @Nullable MessageDigest digest) throws IOException {
        for (int left = length; left > 0; ) {
            requireMore();
            int step = Math.min(left, limit - at);
            if (digest != null) {
                digest.update(window.array(), window.arrayOffset() + at, step);
            }
            at += step;
            left -= step;
        }
    }

    private int readVarint() throws IOException {
        int raw = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = readByte();
            raw |= (next & 0x7f) << shift;
            if (next >= 0) {
                return (raw >>> 1) ^ -(raw & 1);
            }
        }
        throw new MalformedRecordException("a number is too long");
    }

    private long readVarlong() throws IOException {
        long raw = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = readByte();
            raw |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return (raw >>> 1) ^ -(raw & 1);
            }
        }
        throw new MalformedRecordException("a number is too long");
    }

    private byte readByte() throws IOException {
        requireMore();
        return window.get(at++);
    }

    private void requireMore() throws IOException {
        if (isExhausted()) {
            throw new MalformedRecordException("the batch ends before it does");
        }
    }

    private boolean refill() throws IOException {
        if (decompressed == null) {
            return false;
        }
        bytesBeforeWindow += limit;
        at = 0;
        limit = decompressed.readNBytes(window.array(), window.arrayOffset(), WINDOW_BYTES);
        return limit > 0;
    }

    @Override
    public void close() throws IOException {
        if (decompressed != null) {
            CodecBuffers.ofThisThread().release(window);
            decompressed.close();
        }
    }
}
