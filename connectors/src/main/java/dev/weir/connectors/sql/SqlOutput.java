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

/** Writes each batch in one transaction, on a connection of its own. */
final class SqlOutput implements Output {
    /** SQLite's result codes for a value that is too big, breaks a constraint, or has the wrong type. */
    private static final Set<Integer> SQLITE_DATA_ERRORS = Set.of(18, 19, 20);

    private final Config config;
    private final Dsn dsn;
    private final Dialect dialect;
    private final List<Query> queries;
    private final Context context;
    private final List<String> scripts = new ArrayList<>();
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Set<Session> open = ConcurrentHashMap.newKeySet();

    SqlOutput(Config config, Dsn dsn, List<Query> queries, Context context) throws IOException, UnrecoverableException {
        this.config = config;
        this.dsn = dsn;
        this.dialect = config.get(SqlComponents.DRIVER);
        this.queries = queries;
        this.context = context;
        for (String pattern : config.get(SqlComponents.INIT_FILES)) {
            for (Path file : Globs.expand(pattern)) {
                scripts.add(Files.readString(file).replaceFirst("^\uFEFF", ""));
            }
        }
        config.get(SqlComponents.INIT_STATEMENT).ifPresent(scripts::add);
    }

    @Override
    public OutputPolicy policy() {
        int connections = dialect == Dialect.SQLITE ? 1 : config.get(SqlComponents.MAX_OPEN);
        int inFlight = config.get(SqlComponents.MAX_IN_FLIGHT);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(connections == 0 ? inFlight : Math.min(inFlight, connections))
                .withBatching(config.get(BatchPolicy.FIELD));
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
        try {
            Session session = take();
            boolean reusable = false;
            try {
                Optional<PartialWriteException> partly = commit(session, batch);
                reusable = true;
                if (partly.isPresent()) {
                    throw partly.get();
                }
            } finally {
                if (reusable) {
                    idle.push(session);
                } else {
                    discard(session);
                }
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(this::discard);
    }

    /** Where a fallback or {@code drop_on} waits, one bad message must not take the good ones of its batch along. */
    private Optional<PartialWriteException> commit(Session session, List<Message> batch) throws SQLException {
        try {
            session.run(batch, 0, batch.size());
        } catch (SQLException | IllegalArgumentException e) {
            if (!context.failuresAreHandled() || !isAboutData(e)) {
                throw e;
            }
            session.rollback();
            return commitUntilBad(session, batch);
        }
        session.commit();
        return Optional.empty();
    }

    private Optional<PartialWriteException> commitUntilBad(Session session, List<Message> batch) throws SQLException {
        Optional<PartialWriteException> partly = Optional.empty();
        for (int index = 0; index < batch.size() && partly.isEmpty(); index++) {
            try {
                session.run(batch, index, index + 1);
            } catch (SQLException | IllegalArgumentException e) {
                session.rollback();
                session.run(batch, 0, index);
                partly = Optional.of(PartialWriteException.stoppedAt(
                        index, e instanceof SQLException refusal ? failure(refusal) : e));
            }
        }
        session.commit();
        return partly;
    }

    /** The classes 22 and 23 of SQLSTATE are bad data and broken constraints. */
    private boolean isAboutData(Exception failure) {
        return !(failure instanceof SQLException refusal)
                || (dialect == Dialect.SQLITE
                        ? SQLITE_DATA_ERRORS.contains(refusal.getErrorCode())
                        : String.valueOf(refusal.getSQLState()).matches("2[23].*"));
    }

    /** The failure of a JDBC batch repeats a whole statement with its values; the server's own words follow it. */
    private IOException failure(SQLException failure) {
        return new IOException("cannot write to " + dsn, requireNonNullElse(failure.getNextException(), failure));
    }

    private Session take() throws SQLException {
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            if (session.isUsable()) {
                return session;
            }
            discard(session);
        }
        Connection connection = dsn.connect();
        try {
            initialise(connection);
            Session session = new Session(connection, dialect, queries);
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
                if (dialect == Dialect.SQLITE) {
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

    private void discard(Session session) {
        open.remove(session);
        session.close();
    }
}
