package dev.weir.connectors.sql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a result as objects, fetched a few megabytes at a time. */
final class SqlRows implements AutoCloseable {
    /** Drivers count rows and not bytes, so the first fetch is small, and later ones follow the widest row so far. */
    static final int FIRST_FETCH = 8;

    private static final int MOST_FETCHED_ROWS = 2048;
    private static final int FETCH_BYTES = 4 << 20;
    private static final int BYTES_PER_VALUE = 48;

    private final @Nullable ResultSet result;
    private final List<String> names = new ArrayList<>();
    private final List<SqlColumns.Reader> readers = new ArrayList<>();
    private long count;
    private long rowBytes;
    private long widestBytes = 1;

    /** A statement that gives no result has no rows. */
    SqlRows(@Nullable ResultSet result, SqlPlan plan) throws SQLException {
        this.result = result;
        if (result != null) {
            ResultSetMetaData columns = result.getMetaData();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                names.add(columns.getColumnLabel(column));
                readers.add(SqlColumns.readerOf(columns, column, plan));
            }
        }
    }

    /** Null after the last. Throws {@link IllegalArgumentException} if an object cannot hold the row. */
    @Nullable
    Map<String, @Nullable Object> next() throws SQLException {
        if (result == null || !result.next()) {
            return null;
        }
        Map<String, @Nullable Object> row = new HashMap<>();
        rowBytes = 0;
        for (int index = 0; index < names.size(); index++) {
            Object value = readers.get(index).read(result, index + 1);
            int before = row.size();
            Object earlier = row.put(names.get(index), value);
            if (row.size() == before && !Objects.deepEquals(earlier, value)) {
                throw new IllegalArgumentException("the result has two columns named '" + names.get(index)
                        + "' with different values; rename one with AS");
            }
            rowBytes += BYTES_PER_VALUE
                    + (value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0);
        }
        widestBytes = Math.max(widestBytes, rowBytes);
        long rows = Math.min(FIRST_FETCH * ++count, Math.min(MOST_FETCHED_ROWS, 1 + FETCH_BYTES / widestBytes));
        if (rows != result.getFetchSize()) {
            result.setFetchSize((int) rows);
        }
        return row;
    }

    /** Roughly the heap that the last row takes. */
    long rowBytes() {
        return rowBytes;
    }

    @Override
    public void close() throws SQLException {
        if (result != null) {
            result.close();
        }
    }
}
