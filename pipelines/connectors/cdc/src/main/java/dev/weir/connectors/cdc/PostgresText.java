package dev.weir.connectors.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Reads a value in PostgreSQL's text form as Redpanda Connect presents it. A type that is not named here stays text. */
final class PostgresText {
    private static final Map<Integer, Integer> ELEMENT_TYPES = Map.ofEntries(
            Map.entry(Oid.BOOL_ARRAY, Oid.BOOL),
            Map.entry(Oid.INT2_ARRAY, Oid.INT2),
            Map.entry(Oid.INT4_ARRAY, Oid.INT4),
            Map.entry(Oid.INT8_ARRAY, Oid.INT8),
            Map.entry(Oid.FLOAT4_ARRAY, Oid.FLOAT4),
            Map.entry(Oid.FLOAT8_ARRAY, Oid.FLOAT8),
            Map.entry(Oid.NUMERIC_ARRAY, Oid.NUMERIC),
            Map.entry(Oid.TEXT_ARRAY, Oid.TEXT),
            Map.entry(Oid.VARCHAR_ARRAY, Oid.TEXT),
            Map.entry(Oid.BPCHAR_ARRAY, Oid.TEXT),
            Map.entry(Oid.UUID_ARRAY, Oid.UUID),
            Map.entry(Oid.BYTEA_ARRAY, Oid.BYTEA),
            Map.entry(Oid.JSON_ARRAY, Oid.JSON),
            Map.entry(Oid.JSONB_ARRAY, Oid.JSONB),
            Map.entry(Oid.DATE_ARRAY, Oid.DATE),
            Map.entry(Oid.TIMESTAMP_ARRAY, Oid.TIMESTAMP),
            Map.entry(Oid.TIMESTAMPTZ_ARRAY, Oid.TIMESTAMPTZ));

    /** Short of the parser's 1,000 levels, since the row and the processors wrap it in more. */
    private static final int DEEPEST = 900;

    private final String array;
    private final int elementType;
    private int at;

    /** Bounds other than the usual, as in <code>[0:1]={1,2}</code>, come before the first brace. */
    private PostgresText(String array, int elementType) {
        this.array = array;
        this.elementType = elementType;
        this.at = array.indexOf('{');
    }

    static @Nullable Object valueOf(int typeOid, @Nullable String text) {
        if (text == null) {
            return null;
        }
        return switch (typeOid) {
            case Oid.BOOL -> text.equals("t");
            case Oid.INT2, Oid.INT4, Oid.INT8, Oid.OID -> Long.valueOf(text);
            case Oid.FLOAT4, Oid.FLOAT8 ->
                text.equals("NaN") || text.endsWith("Infinity") ? text : Double.valueOf(text);
            case Oid.JSON, Oid.JSONB -> documentOf(text);
            case Oid.BYTEA -> HexFormat.of().parseHex(text, 2, text.length());
            case Oid.DATE, Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> timestampOf(text);
            default -> {
                Integer element = ELEMENT_TYPES.get(typeOid);
                yield element == null ? text : new PostgresText(text, element).readArray();
            }
        };
    }

    /** The server takes documents beyond the parser's limits. They stay text, or one row would hold up the slot for ever. */
    private static @Nullable Object documentOf(String text) {
        try {
            Object document = Json.parse(text.getBytes(UTF_8));
            return text.length() > DEEPEST && isDeeper(document, DEEPEST) ? text : document;
        } catch (BloblangException beyondLimits) {
            return text;
        }
    }

    private static boolean isDeeper(@Nullable Object value, int levels) {
        Object children = value instanceof Map<?, ?> object ? object.values() : value;
        if (children instanceof Collection<?> values) {
            for (Object child : values) {
                if (levels == 0 || isDeeper(child, levels - 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The session is in UTC. RFC 3339 has no form for {@code infinity}, or for years outside 1 to 9999. */
    private static String timestampOf(String text) {
        if (text.charAt(4) != '-' || text.endsWith("BC")) {
            return text;
        }
        return text.indexOf(' ') < 0
                ? text + "T00:00:00Z"
                : text.replace("+00", "").replace(' ', 'T') + "Z";
    }

    private List<@Nullable Object> readArray() {
        List<@Nullable Object> elements = new ArrayList<>();
        while (array.charAt(at) != '}' && array.charAt(++at) != '}') {
            elements.add(array.charAt(at) == '{' ? readArray() : valueOf(elementType, readElement()));
        }
        at++;
        return elements;
    }

    private @Nullable String readElement() {
        StringBuilder text = new StringBuilder();
        if (array.charAt(at) == '"') {
            while (array.charAt(++at) != '"') {
                text.append(array.charAt(array.charAt(at) == '\\' ? ++at : at));
            }
            at++;
            return text.toString();
        }
        while (array.charAt(at) != ',' && array.charAt(at) != '}') {
            text.append(array.charAt(at++));
        }
        return "NULL".contentEquals(text) ? null : text.toString();
    }
}
