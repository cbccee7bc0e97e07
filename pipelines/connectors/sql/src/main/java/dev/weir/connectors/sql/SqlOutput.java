package dev.weir.connectors.sql;

import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.file.Globs;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes each batch in one transaction, on a connection of its own. */
final class SqlOutput implements Output {
    /**
     * SQLite has one writer and syncs for each transaction, so batches that wait for it share one. PostgreSQL shares
     * its syncs among connections by itself, and transactions that the user did not ask for could deadlock there.
     */
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.joiningWholeBatches(512);

    private final Config config;
    private final Dsn dsn;
    private final SqlDialect dialect;
    private final List<SqlQuery> queries;
    private final Context context;
    private final List<String> scripts = new ArrayList<>();
    private final Deque<SqlConnection> idle = new ConcurrentLinkedDeque<>();
    private final Set<SqlConnection> open = ConcurrentHashMap.newKeySet();

    SqlOutput(Config config, Dsn dsn, List<SqlQuery> queries, Context context)
            throws IOException, UnrecoverableException {
        this.config = config;
        this.dialect = config.get(SqlFields.DRIVER);
        this.dsn = dsn;
        this.queries = queries;
        this.context = context;
        for (String pattern : config.get(SqlFields.INIT_FILES)) {
            for (Path file : Globs.expand(pattern)) {
                scripts.add(Files.readString(file).replaceFirst("^\uFEFF", ""));
            }
        }
        config.get(SqlFields.INIT_STATEMENT).ifPresent(scripts::add);
    }

    @Override
    public OutputPolicy policy() {
        int connections = dialect == SqlDialect.SQLITE ? 1 : config.get(SqlFields.MAX_OPEN);
        int inFlight = config.get(SqlFields.MAX_IN_FLIGHT);
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(connections == 0 ? inFlight : Math.min(inFlight, connections))
                .withBatching(dialect == SqlDialect.SQLITE && batching.isNone() ? WHATEVER_IS_WAITING : batching);
    }

    @Override
    public void connect() throws IOException {
        try {
            idle.push(take());
        } catch (SQLException e) {
            throw new IOException("cannot use " + dsn, e);
        }
    }

    @Override
    public void write(List<Message> batch) throws IOException, PartialWriteException {
        SqlConnection session;
        try {
            session = take();
        } catch (SQLException e) {
            // The class 08 is a connection that failed. A fallback then passes this output by, until it connects.
            throw String.valueOf(e.getSQLState()).startsWith("08")
                    ? (IOException) new ConnectException("cannot reach " + dsn).initCause(e)
                    : failure(e);
        }
        BatchWriter writer = new BatchWriter(session, dialect, batch);
        boolean reusable = false;
        try {
            Optional<Exception> refusal = writer.commitUntilBad();
            reusable = true;
            if (refusal.isPresent()) {
                throw PartialWriteException.stoppedAt(
                        writer.committed(), refusal.get() instanceof SQLException e ? failure(e) : refusal.get());
            }
        } catch (SQLException e) {
            IOException failure = failure(e);
            if (writer.committed() == 0) {
                throw failure;
            }
            throw new PartialWriteException(IntStream.range(writer.committed(), batch.size())
                    .boxed()
                    .collect(Collectors.toMap(index -> index, index -> failure)));
        } finally {
            if (reusable) {
                idle.push(session);
            } else {
                discard(session);
            }
        }
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(this::discard);
    }

    /** The failure of a JDBC batch repeats a whole statement with its values; the server's own words follow it. */
    private IOException failure(SQLException failure) {
        return new IOException("cannot write to " + dsn, requireNonNullElse(failure.getNextException(), failure));
    }

    private SqlConnection take() throws SQLException {
        for (SqlConnection session = idle.poll(); session != null; session = idle.poll()) {
            if (session.isUsable()) {
                return session;
            }
            discard(session);
        }
        Connection connection = dsn.connect();
        try {
            initialise(connection);
            SqlConnection session = new SqlConnection(connection, dialect, queries);
            open.add(session);
            return session;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** As in Benthos a failure is only logged, since it is most often a table that exists already. */
    private synchronized void initialise(Connection connection) {
        for (String script : scripts) {
            try (Statement statement = connection.createStatement()) {
                if (dialect == SqlDialect.SQLITE) {
                    // Its execute would stop after the first statement.
                    statement.executeUpdate(script);
                } else {
                    statement.execute(script);
                }
            } catch (SQLException e) {
                context.logger().warn("An initial statement failed: {}", context.describe(e));
            }
        }
        scripts.clear();
    }

    private void discard(SqlConnection session) {
        open.remove(session);
        session.close();
    }
}
