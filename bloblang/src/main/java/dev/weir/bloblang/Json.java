package dev.weir.bloblang;

import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between values and bytes as Benthos does. Each method throws {@link BloblangException} if it cannot. */
public final class Json {
    private Json() {}

    /** Reads exactly one document. Integers keep every digit. */
    public static @Nullable Object parse(byte[] json) {
        try {
            return JsonReader.read(json);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Reads any number of documents that follow one another. */
    public static List<@Nullable Object> parseAll(byte[] json) {
        try {
            return JsonReader.readAll(json);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Compact JSON with sorted keys. */
    public static byte[] write(@Nullable Object value) {
        try {
            return JsonWriter.compact(value);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** A value as message content: strings, bytes and timestamps raw, the rest as JSON. */
    public static byte[] toBytes(@Nullable Object value) {
        try {
            return Values.toBytes(value);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** As {@link #toBytes}, but as text, such as for a header. */
    public static String toText(@Nullable Object value) {
        try {
            return Values.toText(value);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }
}
