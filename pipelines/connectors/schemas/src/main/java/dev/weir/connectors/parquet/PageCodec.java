package dev.weir.connectors.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** The library's own codecs are Hadoop's. */
record PageCodec(CompressionCodecName name) implements CompressionCodecFactory.BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        var whole = new ByteArrayOutputStream(Math.toIntExact(page.size()));
        page.writeAllTo(whole);
        byte[] plain = whole.toByteArray();
        return BytesInput.from(
                switch (name) {
                    case UNCOMPRESSED -> plain;
                    case SNAPPY -> Snappy.compress(plain);
                    case ZSTD -> Zstd.compress(plain);
                    case LZ4_RAW ->
                        LZ4Factory.fastestInstance().fastCompressor().compress(plain);
                    case GZIP -> {
                        var stored = new ByteArrayOutputStream();
                        try (var out = new GZIPOutputStream(stored)) {
                            out.write(plain);
                        }
                        yield stored.toByteArray();
                    }
                    default -> throw unknown();
                });
    }

    byte[] expand(byte[] stored, int size) throws IOException {
        byte[] plain = switch (name) {
            case UNCOMPRESSED -> stored;
            case SNAPPY -> Snappy.uncompressedLength(stored) == size ? Snappy.uncompress(stored) : new byte[0];
            case ZSTD -> Zstd.decompress(stored, size);
            case LZ4_RAW -> LZ4Factory.safeInstance().safeDecompressor().decompress(stored, size);
            case GZIP -> {
                try (var in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
                    yield in.readNBytes(size);
                }
            }
            default -> throw unknown();
        };
        if (plain.length != size) {
            throw new IOException("a page does not have the size that it claims");
        }
        return plain;
    }

    private IOException unknown() {
        return new IOException("the codec " + name + " is not supported");
    }

    @Override
    public CompressionCodecName getCodecName() {
        return name;
    }

    @Override
    public void release() {}
}
