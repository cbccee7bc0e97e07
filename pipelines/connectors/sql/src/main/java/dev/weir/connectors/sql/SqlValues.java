package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a mapping's value is bound as. Each method throws {@link IllegalArgumentException} if it would be altered. */
final class SqlValues {
    /** What MySQL's {@code DECIMAL} can hold. */
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,35}(\\.\\d{1,30})?");

    private SqlValues() {}

    /** Bytes for a {@code bytea}, and otherwise text, which the server reads as the type of its place. */
    static Object forPostgres(Object value, int type) {
        if (type == Types.BINARY) {
            return Json.toBytes(value);
        }
        boolean wantsInteger = type == Types.SMALLINT || type == Types.INTEGER || type == Types.BIGINT;
        if (wantsInteger && value instanceof Number && !(value instanceof Long)) {
            return withoutEmptyFraction(Json.toText(value));
        }
        return textOf(value)
                .orElseThrow(() -> new IllegalArgumentException("bytes that are not UTF-8 fit only a bytea"));
    }

    /** A number that a double would respell goes as text, which a numeric column converts and a text column keeps. */
    static Object forSqlite(Object value) {
        if (value instanceof byte[] || value instanceof Long || value instanceof Boolean || value instanceof Double) {
            return value;
        } else if (value instanceof Number number
                && Double.isFinite(number.doubleValue())
                && Json.toText(number.doubleValue()).equals(Json.toText(number))) {
            return number.doubleValue();
        }
        return textOrBytes(value);
    }

    /** A timestamp becomes the time of day in the dsn's zone. A number with a fraction keeps its digits. */
    static Object forMysql(Object value, ZoneId zone) {
        if (value instanceof Long || value instanceof Boolean || value instanceof Double) {
            return value;
        } else if (value instanceof ZonedDateTime time) {
            return time.withZoneSameInstant(zone).toLocalDateTime();
        } else if (value instanceof Number && DECIMAL.matcher(value.toString()).matches()) {
            return new BigDecimal(value.toString());
        }
        return textOrBytes(value);
    }

    private static Object textOrBytes(Object value) {
        return textOf(value).map(Object.class::cast).orElseGet(() -> Json.toBytes(value));
    }

    /** {@code 3.0} is an integer, but PostgreSQL does not read it as one. */
    private static String withoutEmptyFraction(String number) {
        try {
            return Long.toString(new BigDecimal(number).longValueExact());
        } catch (ArithmeticException | NumberFormatException notAnInteger) {
            return number;
        }
    }

    /** Empty if it is not UTF-8, since a driver would store other bytes than the message has. */
    private static Optional<String> textOf(Object value) {
        String text = Json.toText(value);
        return Optional.of(text).filter(UTF_8.newEncoder()::canEncode);
    }
}
