package dev.weir.pipeline.processors;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.xerial.snappy.Snappy;

/** The libraries behind each compression algorithm. */
final class Codecs {
    private Codecs() {}

    static byte[] compress(Compression.Algorithm algorithm, int level, byte[] bytes) throws IOException {
        return switch (algorithm) {
            case SNAPPY -> Snappy.compress(bytes);
            case ZSTD -> level < 0 ? Zstd.compress(bytes) : Zstd.compress(bytes, level);
            case LZ4 -> through(bytes, out -> new LZ4FrameOutputStream(out, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB));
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

    static byte[] decompress(Compression.Algorithm algorithm, byte[] bytes, Expansion expansion) throws IOException {
        InputStream source = new ByteArrayInputStream(bytes);
        try (InputStream in = switch (algorithm) {
            case SNAPPY -> {
                expansion.requireRoomFor(Snappy.uncompressedLength(bytes));
                yield new ByteArrayInputStream(Snappy.uncompress(bytes));
            }
            case ZSTD -> new ZstdInputStream(source);
            case LZ4 -> new LZ4FrameInputStream(source);
            case BZIP2 -> new BZip2CompressorInputStream(source, true);
            case ZLIB, FLATE -> new DeflateCompressorInputStream(source, deflate(algorithm, -1));
            case GZIP, PGZIP -> new GZIPInputStream(source);
        }) {
            return expansion.read(in);
        } catch (IOException | RuntimeException failure) {
            String name = algorithm.name().toLowerCase(Locale.ROOT);
            throw new IOException("failed to decompress as " + name + ": " + Batches.reasonOf(failure), failure);
        }
    }

    private static DeflateParameters deflate(Compression.Algorithm algorithm, int level) {
        DeflateParameters parameters = new DeflateParameters();
        parameters.setWithZlibHeader(algorithm == Compression.Algorithm.ZLIB);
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
