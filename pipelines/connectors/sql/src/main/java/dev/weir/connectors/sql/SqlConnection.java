package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Message;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One connection, which prepares each statement once. One thread uses it at a time. */
final class SqlConnection implements AutoCloseable {
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int CHECK_SECONDS = 5;

    /** {@code types} has the JDBC type of each parameter, which only PostgreSQL knows */
    private record Prepared(SqlQuery query, PreparedStatement statement, List<Integer> types) {}

    private final Connection connection;
    private final SqlPlan plan;
    private final boolean sqlite;
    private final boolean firstMatchOnly;
    private final Map<Integer, Prepared> statements = new HashMap<>();
    private long usedAtNanos = System.nanoTime();

    SqlConnection(Connection connection, SqlPlan plan) {
        this.connection = connection;
        this.plan = plan;
        this.sqlite = plan.dialect() == SqlDialect.SQLITE;
        this.firstMatchOnly =
                plan.queries().stream().anyMatch(query -> query.condition().isPresent());
    }

    /** Preparing shows a missing table or column before any message does. */
    void prepareAll() throws SQLException {
        for (int index = 0; index < plan.queries().size(); index++) {
            prepared(index);
        }
    }

    /** From now on nothing counts before {@link #commit}. */
    void useTransactions() throws SQLException {
        connection.setAutoCommit(false);
    }

    /** A server may have closed an idle connection, which is no reason to refuse a batch. */
    boolean isUsable() throws SQLException {
        return System.nanoTime() - usedAtNanos < TRUSTED_NANOS || connection.isValid(CHECK_SECONDS);
    }

    /** Runs the statements for one message of the batch, or keeps them for {@link #flush}. */
    void add(List<Message> batch, int index) throws SQLException {
        for (int query = 0; query < plan.queries().size(); query++) {
            Prepared next = prepared(query);
            if (!next.query().appliesTo(batch, index)) {
                continue;
            }
            bind(next, next.query().valuesOf(batch, index));
            if (sendsTogether()) {
                next.statement().addBatch();
            } else if (next.statement().execute()) {
                next.statement().getResultSet().close();
            }
            if (firstMatchOnly) {
                break;
            }
        }
    }

    void flush() throws SQLException {
        if (sendsTogether()) {
            prepared(0).statement().executeBatch();
        }
    }

    /** Runs the plan's statement at this index. */
    SqlRows query(int query, List<?> values) throws SQLException {
        Prepared prepared = prepared(query);
        bind(prepared, values);
        prepared.statement().setFetchSize(SqlRows.FIRST_FETCH);
        return new SqlRows(prepared.statement().execute() ? prepared.statement().getResultSet() : null, plan);
    }

    void commit() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
        usedAtNanos = System.nanoTime();
    }

    void rollback() throws SQLException {
        for (Prepared used : statements.values()) {
            if (sqlite) {
                // After most errors its driver has disposed of the statement.
                used.statement().close();
            } else {
                used.statement().clearBatch();
            }
        }
        if (sqlite) {
            statements.clear();
        }
        if (connection.getAutoCommit()) {
            return;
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
        Dsn.abort(connection);
    }

    /** Several statements must take turns, and SQLite has no round trips to save. */
    private boolean sendsTogether() {
        return plan.queries().size() == 1 && !sqlite;
    }

    /** Not before it is needed, since an earlier statement may create its table. */
    private Prepared prepared(int index) throws SQLException {
        Prepared known = statements.get(index);
        if (known == null) {
            SqlQuery query = plan.queries().get(index);
            PreparedStatement statement = connection.prepareStatement(query.sql());
            ParameterMetaData parameters = statement.getParameterMetaData();
            List<Integer> types = new ArrayList<>();
            for (int i = 1; plan.dialect().isPostgres() && i <= query.slots().size(); i++) {
                types.add(parameters.getParameterType(i));
            }
            known = new Prepared(query, statement, types);
            statements.put(index, known);
        }
        return known;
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
                        switch (plan.dialect()) {
                            case SQLITE -> SqlValues.forSqlite(value);
                            case MYSQL ->
                                SqlValues.forMysql(value, plan.dsn().times().zone());
                            case POSTGRES, PGX ->
                                SqlValues.forPostgres(value, prepared.types().get(i - 1));
                        });
            }
        }
    }
}
