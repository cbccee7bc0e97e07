package dev.weir.pipeline.api;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message's content, as bytes and as a value. Copies share it, so that it is parsed once. Racing threads at worst do the work twice. */
final class MessageContent {
    private static final Object JSON_NULL = new Object();

    private volatile byte @Nullable [] bytes;

    /** Softly held where the bytes give it again, since a document can be twenty times their size. */
    private volatile @Nullable Object value;

    static MessageContent raw(byte[] bytes) {
        MessageContent content = new MessageContent();
        content.bytes = requireNonNull(bytes);
        return content;
    }

    static MessageContent of(@Nullable Object value) {
        MessageContent content = new MessageContent();
        content.value = value == null ? JSON_NULL : value;
        return content;
    }

    byte[] bytes() {
        byte[] known = bytes;
        if (known == null) {
            known = Json.write(value());
            bytes = known;
        }
        return known;
    }

    @Nullable
    Object value() {
        Object known = value;
        if (known instanceof SoftReference<?> soft) {
            known = soft.get();
        }
        if (known == null) {
            known = Objects.requireNonNullElse(Json.parse(requireNonNull(bytes)), JSON_NULL);
            value = new SoftReference<>(known);
        }
        return known == JSON_NULL ? null : known;
    }

    long weight() {
        byte[] known = bytes;
        return known == null ? Json.weight(value()) : known.length;
    }

    long compact() {
        long size = bytes().length;
        Object known = value;
        if (known == null || known == JSON_NULL || known instanceof SoftReference) {
            return size;
        }
        if (!survivesJson(known)) {
            return size + Json.weight(known);
        }
        value = new SoftReference<>(known);
        return size;
    }

    private static boolean survivesJson(@Nullable Object value) {
        // Classes first, since a failed test for an interface is slow.
        if (value instanceof String text) {
            return isUnicode(text);
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            return true;
        }
        Collection<?> parts =
                value instanceof Map<?, ?> object ? object.values() : value instanceof List<?> array ? array : null;
        if (parts == null) {
            return false;
        }
        for (Object part : parts) {
            if (!survivesJson(part)) {
                return false;
            }
        }
        return true;
    }

    /** JSON has no form for the lone surrogates that stand for bytes which are not UTF-8. */
    private static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isLowSurrogate(text.charAt(i))
                    && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
                return false;
            }
        }
        return true;
    }
}
