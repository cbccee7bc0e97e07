package dev.weir.connectors.schemas;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.connectors.file.SizeLimit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.xerial.snappy.Snappy;

/** The compression of one block of a file. */
enum BlockCodec {
    DEFLATE,
    SNAPPY,
    ZSTD,
    BZIP2;

    /** Throws, having taken no more memory than that, if the result would be past the limit. */
    byte[] expand(byte[] stored, SizeLimit limit) throws IOException {
        int maxBytes = (int) Math.min(limit.bytes(), Integer.MAX_VALUE - 8);
        InputStream source = new ByteArrayInputStream(stored);
        try (InputStream in = switch (this) {
            case DEFLATE -> {
                DeflateParameters raw = new DeflateParameters();
                raw.setWithZlibHeader(false);
                yield new DeflateCompressorInputStream(source, raw);
            }
            case ZSTD -> new ZstdInputStreamNoFinalizer(source);
            case BZIP2 -> new BZip2CompressorInputStream(source);
            case SNAPPY -> {
                if (Integer.toUnsignedLong(Snappy.uncompressedLength(stored)) > maxBytes) {
                    throw limit.exceededBy("a block");
                }
                yield new ByteArrayInputStream(Snappy.uncompress(stored));
            }
        }) {
            byte[] plain = in.readNBytes(maxBytes);
            if (in.read() >= 0) {
                throw limit.exceededBy("a block");
            }
            return plain;
        }
    }
}
