package dev.weir.bloblang.compression;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.xerial.snappy.Snappy;

/** The libraries behind each compression algorithm. */
public final class Codecs {
    public enum Algorithm {
        GZIP,
        PGZIP,
        ZLIB,
        FLATE,
        SNAPPY,
        LZ4,
        ZSTD,
        BZIP2
    }

    private static final int LEAST_CHUNK_BYTES = 1 << 10;
    private static final int MOST_CHUNK_BYTES = 64 << 10;

    private Codecs() {}

    /** The level is from 0 to 9, or -1 for the algorithm's default. */
    public static byte[] compress(Algorithm algorithm, int level, byte[] bytes) throws IOException {
        return switch (algorithm) {
            case SNAPPY -> Snappy.compress(bytes);
            case ZSTD -> level < 0 ? Zstd.compress(bytes) : Zstd.compress(bytes, level);
            case LZ4 ->
                through(
                        bytes,
                        out -> new LZ4FrameOutputStream(
                                out,
                                LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                                LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                                LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM));
            case BZIP2 -> through(bytes, out -> new BZip2CompressorOutputStream(out, level < 1 ? 9 : level));
            case ZLIB, FLATE ->
                through(bytes, out -> new DeflateCompressorOutputStream(out, deflate(algorithm, level)));
            case GZIP, PGZIP -> {
                GzipParameters parameters = new GzipParameters();
                parameters.setCompressionLevel(level);
                yield through(bytes, out -> new GzipCompressorOutputStream(out, parameters));
            }
        };
    }

    /** Whatever {@code maxBytes} allows, the result must also fit the memory that one message may take. */
    public static byte[] decompress(Algorithm algorithm, byte[] bytes, int maxBytes) throws IOException {
        InputStream source = new ByteArrayInputStream(bytes);
        try (MemoryBudget budget = MemoryBudget.open();
                InputStream in = switch (algorithm) {
                    case SNAPPY -> {
                        requireRoom(Snappy.uncompressedLength(bytes), maxBytes);
                        budget.require(Snappy.uncompressedLength(bytes));
                        yield new ByteArrayInputStream(Snappy.uncompress(bytes));
                    }
                    case ZSTD -> new ZstdInputStreamNoFinalizer(source, RecyclingBufferPool.INSTANCE);
                    case LZ4 -> new LZ4FrameInputStream(source);
                    case BZIP2 -> new BZip2CompressorInputStream(source, true);
                    case ZLIB, FLATE -> new DeflateCompressorInputStream(source, deflate(algorithm, -1));
                    // The JDK's decoder takes a damaged member for the end, and overflows the stack on a run of empty
                    // ones.
                    case GZIP, PGZIP ->
                        GzipCompressorInputStream.builder()
                                .setInputStream(source)
                                .setDecompressConcatenated(true)
                                .get();
                }) {
            return readAll(in, maxBytes, budget);
        } catch (IOException | RuntimeException failure) {
            String name = algorithm.name().toLowerCase(Locale.ROOT);
            throw new IOException("failed to decompress as " + name + ": "
                    + Objects.toString(failure.getMessage(), "it is cut short"));
        }
    }

    /** For a stream that expands something, such as an entry of an archive. The limits are those of {@link #decompress}. */
    public static byte[] readAll(InputStream in, int maxBytes) throws IOException {
        try (MemoryBudget budget = MemoryBudget.open()) {
            return readAll(in, maxBytes, budget);
        } catch (EvaluationFailure failure) {
            throw new IOException(failure.reason());
        }
    }

    private static byte[] readAll(InputStream in, int maxBytes, MemoryBudget budget) throws IOException {
        List<byte[]> chunks = new ArrayList<>();
        int length = 0;
        for (boolean ended = false; !ended; ) {
            int wanted = Math.max(LEAST_CHUNK_BYTES, Math.min(length, MOST_CHUNK_BYTES));
            byte[] chunk = in.readNBytes(wanted);
            ended = chunk.length < wanted;
            requireRoom((long) length + chunk.length, maxBytes);
            budget.charge(chunk.length);
            chunks.add(chunk);
            length += chunk.length;
        }
        ByteBuffer plain = ByteBuffer.allocate(length);
        chunks.forEach(plain::put);
        return plain.array();
    }

    private static void requireRoom(long bytes, int maxBytes) throws IOException {
        if (bytes < 0 || bytes > maxBytes) {
            throw new IOException("it expands to more than " + maxBytes + " bytes");
        }
    }

    private static DeflateParameters deflate(Algorithm algorithm, int level) {
        DeflateParameters parameters = new DeflateParameters();
        parameters.setWithZlibHeader(algorithm == Algorithm.ZLIB);
        if (level >= 0) {
            parameters.setCompressionLevel(level);
        }
        return parameters;
    }

    private static byte[] through(byte[] bytes, Compressor compressor) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = compressor.wrap(compressed)) {
            out.write(bytes);
        }
        return compressed.toByteArray();
    }

    private interface Compressor {
        OutputStream wrap(OutputStream out) throws IOException;
    }
}
