package dev.weir.bloblang.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Type checks, which accept one type and fail on the rest, and conversions to text, which accept any. */
public final class Values {
    private Values() {}

    public static String typeOf(@Nullable Object value) {
        if (value == null) {
            return "null";
        } else if (value instanceof String) {
            return "string";
        } else if (value instanceof Number) {
            return "number";
        } else if (value instanceof Boolean) {
            return "bool";
        } else if (value instanceof byte[]) {
            return "bytes";
        } else if (value instanceof Map) {
            return "object";
        } else if (value instanceof List) {
            return "array";
        } else if (value instanceof ZonedDateTime) {
            return "timestamp";
        } else if (value instanceof SpecialValue) {
            return value == SpecialValue.DELETED ? "delete" : "nothing";
        }
        return value.getClass().getName();
    }

    public static EvaluationFailure expected(String type, @Nullable Object actual) {
        return new EvaluationFailure("expected " + type + " value, got " + typeOf(actual));
    }

    public static boolean isAbsent(@Nullable Object value) {
        return value == null || value instanceof SpecialValue;
    }

    public static boolean isText(@Nullable Object value) {
        return value instanceof String || value instanceof byte[];
    }

    public static String string(@Nullable Object value) {
        if (isText(value) || value instanceof ZonedDateTime) {
            return toText(value);
        }
        throw expected("string", value);
    }

    public static byte[] bytes(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes : Utf8.encode(string(value));
    }

    public static Number number(@Nullable Object value) {
        if (value instanceof Number number) {
            return number;
        }
        throw expected("number", value);
    }

    /** Drops any fraction. */
    public static long integer(@Nullable Object value) {
        Number number = number(value);
        if (!(number instanceof Long) && !(Math.abs(number.doubleValue()) < 0x1p63)) {
            throw new EvaluationFailure(toText(number) + " does not fit in a 64-bit integer");
        }
        return number.longValue();
    }

    public static boolean bool(@Nullable Object value) {
        if (value instanceof Boolean bool) {
            return bool;
        } else if (value instanceof Number number) {
            return number.doubleValue() != 0;
        }
        throw expected("bool", value);
    }

    @SuppressWarnings("unchecked") // Any list can be read as a list of objects, and values are only read.
    public static List<@Nullable Object> array(@Nullable Object value) {
        if (value instanceof List) {
            return (List<@Nullable Object>) value;
        }
        throw expected("array", value);
    }

    @SuppressWarnings("unchecked") // The keys of an object are strings by contract.
    public static Map<String, @Nullable Object> object(@Nullable Object value) {
        if (value instanceof Map) {
            return (Map<String, @Nullable Object>) value;
        }
        throw expected("object", value);
    }

    public static String toText(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof byte[] bytes) {
            return Utf8.decode(bytes);
        } else if (value instanceof Double number) {
            return Floats.general(number, 6);
        } else if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof ZonedDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        }
        return new String(JsonWriter.compact(value), UTF_8);
    }

    /** As a mapping converts it, which unlike message content escapes what HTML minds inside JSON. */
    public static String coerceToText(@Nullable Object value) {
        return value instanceof Map || value instanceof List ? new String(coerceToBytes(value), UTF_8) : toText(value);
    }

    public static byte[] coerceToBytes(@Nullable Object value) {
        return value instanceof Map || value instanceof List ? JsonWriter.formatted(value, "", true) : toBytes(value);
    }

    public static byte[] toBytes(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        return value instanceof Map || value instanceof List ? JsonWriter.compact(value) : Utf8.encode(toText(value));
    }
}
