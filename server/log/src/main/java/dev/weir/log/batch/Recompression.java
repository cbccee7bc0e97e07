package dev.weir.log.batch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.jspecify.annotations.Nullable;

/** Changes the codec of a valid batch. Its records pass through as a stream of bytes, and are never parsed. */
public final class Recompression {
    private static final int CHUNK_BYTES = 8 * 1024;

    private Recompression() {}

    /** The batch itself if it has the codec already, and null if the result would be larger than allowed. */
    public static @Nullable ByteBuffer of(ByteBuffer batch, Compression target, int maxBytes) {
        BatchHeader header = new BatchHeader(batch, batch.position());
        if (header.codecId() == target.type().id) {
            return batch;
        }
        Compression source =
                Compression.of(CompressionType.forId(header.codecId())).build();
        var result = new ByteBufferOutputStream(batch.remaining());
        result.write(batch.slice(batch.position(), BatchHeader.BYTES));
        try (InputStream in = source.wrapForInput(header.records(), BatchHeader.MAGIC, CodecBuffers.ofThisThread());
                OutputStream out = target.wrapForOutput(result, BatchHeader.MAGIC)) {
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int read = in.read(chunk); read >= 0 && result.position() <= maxBytes; read = in.read(chunk)) {
                out.write(chunk, 0, read);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("A batch that was checked does not decompress", e);
        }
        if (result.position() > maxBytes) {
            return null;
        }
        ByteBuffer recompressed = result.buffer().flip();
        new BatchHeader(recompressed, 0).adoptRecords(target.type());
        return recompressed;
    }
}
