package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Message;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One connection with its statements prepared. One thread uses it at a time. */
final class SqlConnection implements AutoCloseable {
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int CHECK_SECONDS = 5;

    /** {@code types} has the JDBC type of each parameter, which SQLite does not know */
    private record Prepared(SqlQuery query, PreparedStatement statement, List<Integer> types) {}

    private final Connection connection;
    private final boolean sqlite;
    private final boolean firstMatchOnly;
    private final List<Prepared> statements = new ArrayList<>();
    private long usedAtNanos = System.nanoTime();

    /** Preparing shows a missing table or column before any message does. */
    SqlConnection(Connection connection, SqlDialect dialect, List<SqlQuery> queries) throws SQLException {
        this.connection = connection;
        this.sqlite = dialect == SqlDialect.SQLITE;
        this.firstMatchOnly =
                queries.stream().anyMatch(query -> query.condition().isPresent());
        for (SqlQuery query : queries) {
            statements.add(prepare(query));
        }
        connection.setAutoCommit(false);
    }

    /** A server may have closed an idle connection, which is no reason to refuse a batch. */
    boolean isUsable() throws SQLException {
        return System.nanoTime() - usedAtNanos < TRUSTED_NANOS || connection.isValid(CHECK_SECONDS);
    }

    /** Runs the statements for the messages [from, to) of the batch, without committing. */
    void run(List<Message> batch, int from, int to) throws SQLException {
        // Several statements must take turns, and SQLite has no round trips to save.
        boolean together = statements.size() == 1 && !sqlite;
        for (int index = from; index < to; index++) {
            for (Prepared next : statements) {
                if (!next.query().appliesTo(batch, index)) {
                    continue;
                }
                bind(next, next.query().valuesOf(batch, index));
                if (together) {
                    next.statement().addBatch();
                } else if (next.statement().execute()) {
                    next.statement().getResultSet().close();
                }
                if (firstMatchOnly) {
                    break;
                }
            }
        }
        if (together) {
            statements.get(0).statement().executeBatch();
        }
    }

    void commit() throws SQLException {
        connection.commit();
        usedAtNanos = System.nanoTime();
    }

    void rollback() throws SQLException {
        for (int i = 0; i < statements.size(); i++) {
            Prepared used = statements.get(i);
            if (sqlite) {
                // After most errors its driver has disposed of the statement.
                used.statement().close();
                statements.set(i, prepare(used.query()));
            } else {
                used.statement().clearBatch();
            }
        }
        try {
            connection.rollback();
        } catch (SQLException failure) {
            if (!sqlite) {
                throw failure;
            }
            // ON CONFLICT ROLLBACK has ended the transaction already, and the driver has then begun no other.
            try (Statement begin = connection.createStatement()) {
                begin.execute("BEGIN");
            }
        }
    }

    @Override
    public void close() {
        try {
            // Unlike closing it, this does not wait for a statement that is still running.
            connection.abort(Runnable::run);
            connection.close();
        } catch (SQLException e) {
            // Nothing that it had not committed counts.
        }
    }

    private Prepared prepare(SqlQuery query) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(query.sql());
        ParameterMetaData parameters = statement.getParameterMetaData();
        List<Integer> types = new ArrayList<>();
        for (int i = 1; i <= query.slots().size(); i++) {
            types.add(sqlite ? Types.OTHER : parameters.getParameterType(i));
        }
        return new Prepared(query, statement, types);
    }

    private void bind(Prepared prepared, List<?> values) throws SQLException {
        PreparedStatement statement = prepared.statement();
        List<Integer> slots = prepared.query().slots();
        for (int i = 1; i <= slots.size(); i++) {
            Object value = values.get(slots.get(i - 1));
            if (value == null) {
                statement.setNull(i, Types.OTHER);
            } else {
                statement.setObject(
                        i,
                        sqlite
                                ? SqlValues.forSqlite(value)
                                : SqlValues.forPostgres(value, prepared.types().get(i - 1)));
            }
        }
    }
}
