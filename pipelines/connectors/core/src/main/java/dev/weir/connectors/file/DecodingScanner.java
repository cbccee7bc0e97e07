package dev.weir.connectors.file;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.xerial.snappy.SnappyFramedInputStream;

/** Changes a stream, as by decompressing it, for another scanner. */
record DecodingScanner(Decoder decoder, Scanner inner) implements Scanner {
    interface Decoder {
        /** Closing the result must leave the source open. */
        InputStream open(InputStream source) throws IOException;
    }

    enum Compression {
        GZIP,
        PGZIP,
        ZLIB,
        FLATE,
        SNAPPY,
        LZ4,
        ZSTD,
        BZIP2
    }

    static Scanner decompressing(Compression compression, Scanner inner) {
        return new DecodingScanner(source -> decompressed(compression, source), inner);
    }

    private static InputStream decompressed(Compression compression, InputStream source) throws IOException {
        InputStream in = new BufferedInputStream(CloseShieldInputStream.wrap(source));
        return switch (compression) {
            case GZIP, PGZIP -> GzipMembers.of(source);
            case ZLIB, FLATE -> {
                DeflateParameters parameters = new DeflateParameters();
                parameters.setWithZlibHeader(compression == Compression.ZLIB);
                yield new DeflateCompressorInputStream(in, parameters);
            }
            case SNAPPY -> new SnappyFramedInputStream(in);
            case LZ4 -> new LZ4FrameInputStream(in);
            case ZSTD -> new ZstdInputStreamNoFinalizer(in);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
        };
    }

    static Scanner skippingBom(Scanner inner) {
        return new DecodingScanner(source -> Scanner.withoutByteOrderMark(CloseShieldInputStream.wrap(source)), inner);
    }

    @Override
    public Scanner forName(String name) throws IOException {
        return new DecodingScanner(decoder, inner.forName(name));
    }

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        try (InputStream plain = decoder.open(in)) {
            inner.scan(new BufferedInputStream(plain), sink);
        }
    }
}
