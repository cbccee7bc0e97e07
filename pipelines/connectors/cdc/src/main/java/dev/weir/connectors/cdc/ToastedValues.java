package dev.weir.connectors.cdc;

import static dev.weir.connectors.cdc.CdcConnections.quoted;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the large values that an update left alone, which the log omits. A null in their place would erase them
 * wherever the row is stored. A value from the table may be newer than the update, but then its own change follows.
 */
record ToastedValues(Connection control, Optional<String> placeholder) {
    private static final int MOST_LOOKS = 3000;
    private static final int MILLIS_BETWEEN_LOOKS = 10;

    /** Sets these columns of the object. They are left out if the row is gone, or has no key to be found by. */
    void fill(
            Map<String, @Nullable Object> object,
            PublishedTable table,
            List<@Nullable String> values,
            List<Integer> omitted,
            int xid)
            throws SQLException, InterruptedException {
        List<PublishedTable.Column> columns =
                omitted.stream().map(table.columns()::get).toList();
        mark(object, table, omitted);
        if (placeholder.isPresent() || table.key().isEmpty()) {
            return;
        }
        awaitVisible(xid);
        for (PublishedTable.Column column : columns) {
            String sql = "SELECT " + quoted(column.name()) + " FROM " + table.sqlName() + " WHERE "
                    + table.key().stream()
                            .map(index -> quoted(table.columns().get(index).name()) + " = ?")
                            .collect(Collectors.joining(" AND "));
            try {
                CdcConnections.query(
                                control,
                                sql,
                                table.key().stream().map(values::get).toArray(String[]::new))
                        .forEach(row -> object.put(column.name(), PostgresText.valueOf(column.typeOid(), row.get(0))));
            } catch (SQLException e) {
                // The table or the column has been dropped since, which must not hold up the other tables for ever.
                if (!Set.of("42P01", "42703").contains(String.valueOf(e.getSQLState()))) {
                    throw e;
                }
            }
        }
    }

    /** Puts the placeholder in these columns, or else leaves them out. */
    void mark(Map<String, @Nullable Object> object, PublishedTable table, List<Integer> omitted) {
        for (int index : omitted) {
            String name = table.columns().get(index).name();
            object.remove(name);
            placeholder.ifPresent(value -> object.put(name, value));
        }
    }

    /** A transaction is in the log a moment before queries see it. The log has only the lower half of its number. */
    private void awaitVisible(int xid) throws SQLException, InterruptedException {
        for (int looks = 0; looks < MOST_LOOKS; looks++) {
            String[] snapshot = CdcConnections.column(control, "SELECT pg_current_snapshot()")
                    .get(0)
                    .split("[:,]+", 0);
            boolean running = Stream.of(snapshot).skip(2).anyMatch(other -> (int) Long.parseLong(other) == xid);
            if (!running && xid - (int) Long.parseLong(snapshot[1]) < 0) {
                return;
            }
            Thread.sleep(MILLIS_BETWEEN_LOOKS);
        }
        throw new SQLException(
                "the transaction " + Integer.toUnsignedString(xid) + " is in the log, but queries do not see it");
    }
}
