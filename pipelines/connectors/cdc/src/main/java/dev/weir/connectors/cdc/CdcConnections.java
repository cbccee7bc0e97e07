package dev.weir.connectors.cdc;

import dev.weir.connectors.sql.Dsn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of one run of the input. Closing them, which any thread may do, ends whatever waits on them. */
final class CdcConnections implements AutoCloseable {
    /** Values arrive as text, which must be the same from the snapshot and from the log, whatever the server's defaults. */
    private static final String SETTINGS = """
            SET timezone = 'UTC'; SET bytea_output = 'hex'; SET extra_float_digits = 3; SET row_security = off;
            SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0""";

    private final Dsn dsn;
    private final Queue<Connection> opened = new ConcurrentLinkedQueue<>();

    CdcConnections(Dsn dsn) {
        this.dsn = dsn;
    }

    Connection forQueries() throws SQLException {
        return open(dsn.with("socketTimeout", Long.toString(SlotReader.PATIENCE.toSeconds())));
    }

    Connection forReplication() throws SQLException {
        return open(dsn.with("replication", "database")
                .with("preferQueryMode", "simple")
                .with("assumeMinServerVersion", "13"));
    }

    /** Runs one statement, and gives its rows as text. */
    static List<List<@Nullable String>> query(Connection connection, String sql, @Nullable String... values)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.length; index++) {
                statement.setString(index + 1, values[index]);
            }
            List<List<@Nullable String>> rows = new ArrayList<>();
            ResultSet result = statement.execute() ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** The first value of each row that has one. */
    static List<String> column(Connection connection, String sql, String... values) throws SQLException {
        return query(connection, sql, values).stream()
                .flatMap(row -> Stream.ofNullable(row.get(0)))
                .toList();
    }

    static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public void close() {
        for (Connection connection = opened.poll(); connection != null; connection = opened.poll()) {
            Dsn.abort(connection);
        }
    }

    private Connection open(Dsn target) throws SQLException {
        Connection connection = target.connect();
        opened.add(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS);
        }
        return connection;
    }
}
