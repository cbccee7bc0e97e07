package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Message;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One connection with its statements prepared. One thread uses it at a time. */
final class Session implements AutoCloseable {
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int CHECK_SECONDS = 5;

    /** {@code binary} has the parameters that take bytes as they are, counted from 1 */
    private record Prepared(Query query, PreparedStatement statement, BitSet binary) {}

    private final Connection connection;
    private final boolean sqlite;
    private final List<Prepared> statements = new ArrayList<>();
    private long usedAtNanos = System.nanoTime();

    /** Preparing shows a missing table or column before any message does. */
    Session(Connection connection, Dialect dialect, List<Query> queries) throws SQLException {
        this.connection = connection;
        this.sqlite = dialect == Dialect.SQLITE;
        for (Query query : queries) {
            PreparedStatement statement = connection.prepareStatement(query.sql());
            ParameterMetaData parameters = statement.getParameterMetaData();
            BitSet binary = new BitSet();
            for (int i = 1; i <= query.slots().size(); i++) {
                binary.set(i, sqlite || parameters.getParameterType(i) == Types.BINARY);
            }
            statements.add(new Prepared(query, statement, binary));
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
                bind(next, next.query().valuesOf(batch, index));
                if (together) {
                    next.statement().addBatch();
                } else if (next.statement().execute()) {
                    next.statement().getResultSet().close();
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
        for (Prepared next : statements) {
            next.statement().clearBatch();
        }
        connection.rollback();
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

    private void bind(Prepared prepared, List<?> values) throws SQLException {
        PreparedStatement statement = prepared.statement();
        List<Integer> slots = prepared.query().slots();
        for (int i = 1; i <= slots.size(); i++) {
            Object value = values.get(slots.get(i - 1));
            if (value == null) {
                statement.setNull(i, Types.OTHER);
            } else if (prepared.binary().get(i) && (value instanceof byte[] || !sqlite)) {
                statement.setBytes(i, Json.toBytes(value));
            } else if (sqlite && (value instanceof Long || value instanceof Double || value instanceof Boolean)) {
                statement.setObject(i, value);
            } else {
                statement.setString(i, textOf(value));
            }
        }
    }

    /** Lenient decoding would store other bytes than the message has. */
    private static String textOf(Object value) {
        try {
            return value instanceof byte[] bytes
                    ? UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString()
                    : Json.toText(value);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("bytes that are not UTF-8 fit only a bytea", e);
        }
    }
}
