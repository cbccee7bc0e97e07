package dev.weir.log.batch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.BitSet;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of stored batches, and thins batches out. Records pass through as a stream, so memory does not follow
 * their decompressed size. A batch must be whole in a heap buffer. Serves one thread at a time.
 */
public final class KeyedRecords {
    private final MessageDigest sha256;

    public KeyedRecords() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every Java platform has SHA-256", impossible);
        }
    }

    public void forEach(BatchHeader batch, Visitor visitor) throws IOException {
        try (RecordCursor records = new RecordCursor(batch)) {
            records.digestKeysInto(sha256);
            for (int index = 0; index < batch.recordCount(); index++) {
                records.nextWithin(Long.MAX_VALUE);
                ByteBuffer digest = ByteBuffer.wrap(sha256.digest());
                KeyDigest key = records.hasKey() ? new KeyDigest(digest.getLong(), digest.getLong()) : null;
                visitor.visit(index, batch.baseOffset() + records.offsetDelta(), key, !records.hasValue());
            }
        }
    }

    /**
     * A batch of only the records at these places, in the same codec. It keeps its range of offsets and its base
     * timestamp, so each record keeps its bytes.
     */
    public static BatchHeader retain(BatchHeader batch, BitSet places) throws IOException {
        CompressionType codec = CompressionType.forId(batch.codecId());
        var result = new ByteBufferOutputStream(batch.sizeInBytes());
        result.write(batch.bytes().slice(batch.start(), BatchHeader.BYTES));
        long maxTimestamp = RecordBatch.NO_TIMESTAMP;
        try (RecordCursor records = new RecordCursor(batch);
                OutputStream out = Compression.of(codec).build().wrapForOutput(result, BatchHeader.MAGIC)) {
            for (int index = 0; index < places.length(); index++) {
                if (places.get(index)) {
                    records.copyNext(out);
                    maxTimestamp = Math.max(maxTimestamp, batch.timestampOf(records.timestampDelta()));
                } else {
                    records.nextWithin(Long.MAX_VALUE);
                }
            }
        }
        BatchHeader thinned = new BatchHeader(result.buffer().flip(), 0);
        thinned.recount(places.cardinality(), maxTimestamp);
        thinned.adoptRecords(codec);
        return thinned;
    }

    /** Takes one record. */
    public interface Visitor {
        void visit(int index, long offset, @Nullable KeyDigest key, boolean isTombstone);
    }
}
