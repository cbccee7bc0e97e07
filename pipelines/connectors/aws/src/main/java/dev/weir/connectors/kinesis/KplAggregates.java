package dev.weir.connectors.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Opens the records of the Kinesis Producer Library: four magic bytes, a protobuf message, and its MD5. */
final class KplAggregates {
    /**
     * One message of a record.
     *
     * @param partitionKey null in a stream that places its records itself
     * @param stray it went to a shard that does not cover its key, so the library has sent it again to the one that does
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Part(@Nullable String partitionKey, byte[] data, boolean stray) {}

    private static final byte[] MAGIC = HexFormat.of().parseHex("f3899ac2");
    private static final int DIGEST_BYTES = 16;
    private static final int MOST_HASH_DIGITS = 39;
    private static final int KEY_TABLE = 1;
    private static final int HASH_KEY_TABLE = 2;
    private static final int RECORDS = 3;
    private static final int KEY_INDEX = 1;
    private static final int HASH_KEY_INDEX = 2;
    private static final int DATA = 3;

    /** The library's key for every aggregate. Others that write the format mix keys freely, and send nothing again. */
    private static final String LIBRARY_KEY = "a";

    private KplAggregates() {}

    /** Anything that is not a whole aggregate with records in it is one record, as it stands. */
    static List<Part> open(Part record, ShardInfo shard) {
        byte[] data = record.data();
        int end = data.length - DIGEST_BYTES;
        if (end <= MAGIC.length || !Arrays.equals(data, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            return List.of(record);
        }
        byte[] body = Arrays.copyOfRange(data, MAGIC.length, end);
        try {
            List<Part> parts = Arrays.equals(md5(body), 0, DIGEST_BYTES, data, end, data.length)
                    ? partsOf(body, LIBRARY_KEY.equals(record.partitionKey()) ? shard::covers : hash -> true)
                    : List.of();
            return parts.isEmpty() ? List.of(record) : parts;
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ClassCastException malformed) {
            return List.of(record);
        }
    }

    private static List<Part> partsOf(byte[] body, Predicate<BigInteger> belongs) {
        Map<Integer, List<Object>> aggregate = fieldsOf(body);
        List<Part> parts = new ArrayList<>();
        for (Object inner : aggregate.getOrDefault(RECORDS, List.of())) {
            Map<Integer, List<Object>> fields = fieldsOf((byte[]) inner);
            long keyIndex = (Long) fields.getOrDefault(KEY_INDEX, List.of(0L)).get(0);
            byte[] key = (byte[]) aggregate.getOrDefault(KEY_TABLE, List.of()).get((int) keyIndex);
            List<Object> hashIndex = fields.getOrDefault(HASH_KEY_INDEX, List.of());
            BigInteger hash = hashIndex.isEmpty()
                    ? new BigInteger(1, md5(key))
                    : hashOf((byte[]) aggregate
                            .getOrDefault(HASH_KEY_TABLE, List.of())
                            .get(((Long) hashIndex.get(0)).intValue()));
            parts.add(new Part(
                    Json.toText(key),
                    (byte[]) fields.getOrDefault(DATA, List.of()).get(0),
                    !belongs.test(hash)));
        }
        return parts;
    }

    private static BigInteger hashOf(byte[] digits) {
        if (digits.length > MOST_HASH_DIGITS) {
            throw new IllegalArgumentException("not a hash key");
        }
        return new BigInteger(new String(digits, UTF_8));
    }

    /** By field number: a long for each varint, and bytes for each string or message. The format has no other types. */
    private static Map<Integer, List<Object>> fieldsOf(byte[] message) {
        Map<Integer, List<Object>> fields = new HashMap<>();
        for (ByteBuffer in = ByteBuffer.wrap(message); in.hasRemaining(); ) {
            long tag = varint(in);
            long number = varint(in);
            Object value = number;
            if ((tag & 7) == 2 && number >= 0 && number <= in.remaining()) {
                byte[] bytes = new byte[(int) number];
                in.get(bytes);
                value = bytes;
            } else if ((tag & 7) != 0) {
                throw new IllegalArgumentException("not an aggregate");
            }
            fields.computeIfAbsent((int) (tag >>> 3), unused -> new ArrayList<>())
                    .add(value);
        }
        return fields;
    }

    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    private static byte[] md5(byte[] bytes) {
        try {
            return MessageDigest.getInstance("MD5").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM cannot compute MD5", e);
        }
    }
}
