package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.UUID;

/** Random identifiers. The generator is made on first use, since that takes time. */
final class RandomIds {
    static final String URL_SAFE = "_-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private static final String BASE62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final String CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final long KSUID_EPOCH_SECONDS = 1_400_000_000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private RandomIds() {}

    static String uuidV7(Instant time) {
        long high = (time.toEpochMilli() << 16) | 0x7000 | RANDOM.nextInt(0x1000);
        return new UUID(high, (RANDOM.nextLong() >>> 2) | Long.MIN_VALUE).toString();
    }

    static String ksuid(Instant time) {
        byte[] id = random(20);
        ByteBuffer.wrap(id).putInt((int) (time.getEpochSecond() - KSUID_EPOCH_SECONDS));
        return digits(id, BASE62, 27);
    }

    static String ulid(Instant time, String encoding) {
        byte[] id = random(16);
        ByteBuffer.wrap(id).putShort((short) (time.toEpochMilli() >>> 32)).putInt((int) time.toEpochMilli());
        return switch (encoding) {
            case "crockford" -> digits(id, CROCKFORD, 26);
            case "hex" -> HexFormat.of().formatHex(id);
            default -> throw new EvaluationFailure("the encoding must be crockford or hex");
        };
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private static String digits(byte[] number, String alphabet, int count) {
        BigInteger base = BigInteger.valueOf(alphabet.length());
        BigInteger rest = new BigInteger(1, number);
        char[] digits = new char[count];
        for (int at = count - 1; at >= 0; at--) {
            BigInteger[] split = rest.divideAndRemainder(base);
            digits[at] = alphabet.charAt(split[1].intValue());
            rest = split[0];
        }
        return new String(digits);
    }

    static String nanoid(long length, String alphabet) {
        int[] points = alphabet.codePoints().toArray();
        if (length < 1 || length > 4096 || points.length == 0) {
            throw new EvaluationFailure("the length must be from 1 to 4096, and the alphabet not empty");
        }
        int[] chosen = RANDOM.ints(length, 0, points.length).map(i -> points[i]).toArray();
        return new String(chosen, 0, chosen.length);
    }
}
