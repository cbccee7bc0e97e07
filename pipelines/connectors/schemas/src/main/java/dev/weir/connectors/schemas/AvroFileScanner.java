package dev.weir.connectors.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.file.AvroScannerProvider;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.SizeLimit;
import dev.weir.pipeline.api.Message;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.avro.AvroCodec;
import dev.weir.schemas.avro.AvroSchema;
import dev.weir.schemas.parser.SchemaParser;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads an Avro container file. The library's own reader takes a file that is cut short for a whole one, and trusts its lengths. */
public final class AvroFileScanner implements Scanner {
    private static final int MAX_HEADER_ENTRIES = 1000;

    public static final class Provider implements AvroScannerProvider {
        @Override
        public Scanner scanner(boolean rawJson, SizeLimit blockLimit) {
            return new AvroFileScanner(
                    rawJson ? JsonForm.of(JsonForm.Option.RAW_UNIONS) : JsonForm.STANDARD, blockLimit);
        }
    }

    private final JsonForm form;
    private final SizeLimit limit;
    private final int maxBytes;

    private AvroFileScanner(JsonForm form, SizeLimit limit) {
        this.form = form;
        this.limit = limit;
        maxBytes = (int) Math.min(limit.bytes(), Integer.MAX_VALUE - 8);
    }

    @Override
    public void scan(InputStream source, Sink sink) throws IOException, InterruptedException {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(source, null);
        if (in.isEnd()) {
            return;
        }
        long read = 0;
        try {
            Map<String, String> header = readHeader(in);
            AvroCodec codec = ((AvroSchema)
                            SchemaParser.parse(SchemaFormat.AVRO, header.getOrDefault(DataFileConstants.SCHEMA, "")))
                    .codec(form);
            byte[] sync = readFixed(in, DataFileConstants.SYNC_SIZE);
            while (!in.isEnd()) {
                long count = in.readLong();
                byte[] stored = readFixed(in, in.readLong());
                if (count < 0 || !Arrays.equals(sync, readFixed(in, sync.length))) {
                    throw new RecordMismatch("a block does not end with the file's marker");
                }
                ByteBuffer block = ByteBuffer.wrap(
                        expand(header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC), stored));
                for (; count > 0; count--, read++) {
                    sink.accept(Message.of(codec.nextToJson(block)));
                }
                if (block.hasRemaining()) {
                    throw new RecordMismatch("a block has more records than it says");
                }
            }
        } catch (EOFException cut) {
            throw new IOException("it is cut short after " + read + " records");
        } catch (InvalidSchema | RecordMismatch | AvroRuntimeException damage) {
            throw new IOException("after " + read + " records: " + damage.getMessage());
        }
    }

    private Map<String, String> readHeader(BinaryDecoder in) throws IOException {
        if (!Arrays.equals(readFixed(in, DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
            throw new IOException("it is not an Avro container file");
        }
        Map<String, String> header = new HashMap<>();
        int entries = 0;
        for (long count = in.readMapStart(); count != 0; count = in.mapNext()) {
            for (; count > 0; count--) {
                if (++entries > MAX_HEADER_ENTRIES) {
                    throw new IOException("its header has more than " + MAX_HEADER_ENTRIES + " entries");
                }
                String key = new String(readFixed(in, in.readLong()), UTF_8);
                byte[] value = readFixed(in, in.readLong());
                if (key.equals(DataFileConstants.SCHEMA) || key.equals(DataFileConstants.CODEC)) {
                    header.put(key, new String(value, UTF_8));
                }
            }
        }
        return header;
    }

    private byte[] readFixed(BinaryDecoder in, long length) throws IOException {
        if (length < 0) {
            throw new RecordMismatch("a length is negative");
        } else if (length > maxBytes) {
            throw limit.exceededBy("a block");
        }
        byte[] bytes = new byte[(int) length];
        in.readFixed(bytes);
        return bytes;
    }

    private byte[] expand(String codec, byte[] stored) throws IOException {
        return switch (codec) {
            case DataFileConstants.NULL_CODEC -> stored;
            case DataFileConstants.DEFLATE_CODEC -> BlockCodec.DEFLATE.expand(stored, limit);
            case DataFileConstants.ZSTANDARD_CODEC -> BlockCodec.ZSTD.expand(stored, limit);
            case DataFileConstants.BZIP2_CODEC -> BlockCodec.BZIP2.expand(stored, limit);
            case DataFileConstants.SNAPPY_CODEC -> expandSnappy(stored);
            default ->
                throw new IOException(
                        "its codec is '" + codec + "'; Weir reads null, deflate, snappy, zstandard and bzip2");
        };
    }

    /** A checksum of the result follows the compressed bytes. */
    private byte[] expandSnappy(byte[] stored) throws IOException {
        int length = Math.max(0, stored.length - Integer.BYTES);
        byte[] plain = BlockCodec.SNAPPY.expand(Arrays.copyOf(stored, length), limit);
        CRC32 checksum = new CRC32();
        checksum.update(plain);
        if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
            throw new RecordMismatch("a block does not match its checksum");
        }
        return plain;
    }
}
