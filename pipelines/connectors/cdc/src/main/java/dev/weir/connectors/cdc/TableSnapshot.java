package dev.weir.connectors.cdc;

import static dev.weir.connectors.cdc.CdcConnections.query;
import static dev.weir.connectors.cdc.CdcConnections.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Message;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads the published tables as they were at one place in the log. COPY sends them only as fast as they are read. */
final class TableSnapshot {
    /** Since version 15 a publication may leave out columns and rows, and the view then has two more columns. */
    private static final String TABLES = """
            SELECT schemaname, tablename, c.oid, c.relkind, to_jsonb(p) ->> 'rowfilter', to_jsonb(p) -> 'attnames'
            FROM pg_publication_tables p JOIN pg_class c ON c.oid = format('%I.%I', schemaname, tablename)::regclass
            WHERE pubname = ? ORDER BY 1, 2""";

    private static final String COLUMNS = """
            SELECT attname, atttypid FROM pg_attribute
            WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped AND coalesce(jsonb_exists(?::jsonb, attname), true)
            ORDER BY attnum""";

    private final Connection connection;

    TableSnapshot(Connection connection, ReplicationSlot.Export export) throws SQLException {
        this.connection = connection;
        query(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        query(connection, "SET TRANSACTION SNAPSHOT '" + export.snapshot() + "'");
    }

    /** Each row comes once, so the rows need no keys. */
    void read(Publication publication, ChangeFeed feed) throws SQLException, InterruptedException {
        List<List<@Nullable String>> tables = query(connection, TABLES, publication.name());
        for (List<@Nullable String> row : tables) {
            // Or a table that was rewritten while it waited for its turn would seem empty.
            query(
                    connection,
                    "SELECT FROM " + quoted(requireNonNull(row.get(0))) + "." + quoted(requireNonNull(row.get(1)))
                            + " LIMIT 0");
        }
        for (List<@Nullable String> row : tables) {
            List<PublishedTable.Column> columns = query(connection, COLUMNS, row.get(2), row.get(5)).stream()
                    .map(column -> new PublishedTable.Column(
                            requireNonNull(column.get(0)), Integer.parseUnsignedInt(requireNonNull(column.get(1)))))
                    .toList();
            var table = new PublishedTable(requireNonNull(row.get(0)), requireNonNull(row.get(1)), columns, List.of());
            // A table that inherits from this one is published by itself, if at all. A partition is not.
            String select = "SELECT %s FROM %s %s WHERE %s"
                    .formatted(
                            columns.stream()
                                    .map(column -> quoted(column.name()))
                                    .collect(Collectors.joining(", ")),
                            "p".equals(row.get(3)) ? "" : "ONLY",
                            table.sqlName(),
                            requireNonNullElse(row.get(4), "true"));
            Map<String, Object> metadata = Map.of("table", table.name(), "operation", "read");
            String position = "a row of " + table.sqlName();
            CopyOut copy =
                    connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + select + ") TO STDOUT");
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
                feed.addUnordered(position, Message.of(Json.write(table.objectOf(valuesOf(line))), metadata));
            }
        }
        connection.close();
    }

    private static List<@Nullable String> valuesOf(byte[] line) {
        List<@Nullable String> values = new ArrayList<>();
        for (String field : new String(line, 0, line.length - 1, UTF_8).split("\t", -1)) {
            values.add(field.equals("\\N") ? null : field.indexOf('\\') < 0 ? field : unescaped(field));
        }
        return values;
    }

    private static String unescaped(String field) {
        StringBuilder text = new StringBuilder(field.length());
        for (int at = 0; at < field.length(); at++) {
            char next = field.charAt(at);
            text.append(next == '\\' ? "\b\f\n\r\t\013\\".charAt("bfnrtv\\".indexOf(field.charAt(++at))) : next);
        }
        return text.toString();
    }
}
