package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.UUID;

/** Random identifiers. The generator is made on first use, since that takes time. */
final class RandomIds {
    static final String URL_SAFE = "_-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private static final SecureRandom RANDOM = new SecureRandom();

    private RandomIds() {}

    static String uuidV7(Instant time) {
        long high = (time.toEpochMilli() << 16) | 0x7000 | RANDOM.nextInt(0x1000);
        return new UUID(high, (RANDOM.nextLong() >>> 2) | Long.MIN_VALUE).toString();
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
