package dev.weir.connectors.sql;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a column's value is read as. That is what Go's drivers give, except that binary data stays bytes. */
final class SqlColumns {
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(ResultSet row, int column) throws SQLException;
    }

    private static final Reader INTEGER = (row, column) -> {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    };
    private static final Reader DOUBLE = (row, column) -> {
        double value = row.getDouble(column);
        return row.wasNull() ? null : finiteOrText(value);
    };

    /** By way of its text, or 0.1 would become 0.10000000149011612. */
    private static final Reader FLOAT = ofText(text -> finiteOrText(Double.parseDouble(text)));

    private SqlColumns() {}

    static Reader readerOf(ResultSetMetaData columns, int column, SqlPlan plan) throws SQLException {
        return switch (plan.dialect()) {
            case POSTGRES, PGX -> ofPostgres(columns.getColumnTypeName(column));
            case MYSQL -> ofMysql(columns, column, plan.dsn().times());
            case SQLITE -> SqlColumns::readSqlite;
        };
    }

    private static Reader ofPostgres(String type) {
        return switch (type) {
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial" -> INTEGER;
            case "float4" -> FLOAT;
            case "float8" -> DOUBLE;
            case "bool" -> ResultSet::getObject;
            case "bytea" -> ResultSet::getBytes;
            case "date" -> ofTime(LocalDate.class, date -> date.atStartOfDay(ZoneOffset.UTC));
            case "timestamp" -> ofTime(LocalDateTime.class, time -> time.atZone(ZoneOffset.UTC));
            case "timestamptz" -> ofTime(OffsetDateTime.class, OffsetDateTime::toZonedDateTime);
            default -> ResultSet::getString;
        };
    }

    private static Reader ofMysql(ResultSetMetaData columns, int index, Dsn.Times times) throws SQLException {
        int scale = columns.getScale(index);
        return switch (columns.getColumnType(index)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> INTEGER;
            case Types.BIGINT -> columns.isSigned(index) ? INTEGER : ofText(text -> narrowed(new BigInteger(text)));
            case Types.REAL, Types.FLOAT -> FLOAT;
            case Types.DOUBLE -> DOUBLE;
            case Types.BIT, Types.BOOLEAN ->
                (row, column) -> {
                    byte[] bits = row.getBytes(column);
                    return bits == null ? null : narrowed(new BigInteger(1, bits));
                };
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ResultSet::getBytes;
            case Types.DATE ->
                times.parsed()
                        ? ofTime(LocalDate.class, date -> date.atStartOfDay(times.zone()))
                        : ResultSet::getString;
            case Types.TIMESTAMP -> {
                // The driver's own text goes through this machine's time zone, which lacks an hour each spring.
                var format = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd HH:mm:ss" + (scale == 0 ? "" : "." + "S".repeat(Math.min(scale, 6))), Locale.ROOT);
                yield ofTime(LocalDateTime.class, times.parsed() ? time -> time.atZone(times.zone()) : format::format);
            }
            default -> ResultSet::getString;
        };
    }

    private static @Nullable Object readSqlite(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof Double number ? finiteOrText(number) : value;
    }

    private static Reader ofText(Function<String, Object> parse) {
        return (row, column) -> {
            String text = row.getString(column);
            return text == null ? null : parse.apply(text);
        };
    }

    /** PostgreSQL's {@code infinity} and MySQL's {@code 0000-00-00} are no times, and stay text. */
    private static <T> Reader ofTime(Class<T> type, Function<T, Object> convert) {
        return (row, column) -> {
            String text = row.getString(column);
            return text == null || text.endsWith("infinity") || text.startsWith("-00", 4) || text.startsWith("-00", 7)
                    ? text
                    : convert.apply(row.getObject(column, type));
        };
    }

    private static Object narrowed(BigInteger number) {
        return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }

    /** JSON has no other form for NaN and the infinities. */
    private static Object finiteOrText(double number) {
        return Double.isFinite(number) ? (Object) number : Double.toString(number);
    }
}
