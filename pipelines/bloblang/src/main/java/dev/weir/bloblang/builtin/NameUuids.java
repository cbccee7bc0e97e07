package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.UUID;

/** UUIDs of version 5, which the JDK lacks. */
final class NameUuids {
    private NameUuids() {}

    static UUID namespace(String text) {
        String uuid = switch (text.toLowerCase(Locale.ROOT)) {
            case "" -> "00000000-0000-0000-0000-000000000000";
            case "dns" -> "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
            case "url" -> "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
            case "oid" -> "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
            case "x500" -> "6ba7b814-9dad-11d1-80b4-00c04fd430c8";
            default -> text;
        };
        // The JDK would take 1-2-3-4-5 too.
        if (!uuid.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw new EvaluationFailure("the namespace must be dns, url, oid, x500 or a UUID");
        }
        return UUID.fromString(uuid);
    }

    static String of(UUID namespace, byte[] name) {
        try {
            MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
            sha1.update(ByteBuffer.allocate(16)
                    .putLong(namespace.getMostSignificantBits())
                    .putLong(namespace.getLeastSignificantBits())
                    .array());
            ByteBuffer hash = ByteBuffer.wrap(sha1.digest(name));
            return new UUID((hash.getLong() & ~0xf000L) | 0x5000, (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE)
                    .toString();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
