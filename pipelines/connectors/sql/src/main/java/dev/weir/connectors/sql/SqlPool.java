package dev.weir.connectors.sql;

import dev.weir.connectors.file.Globs;
import dev.weir.pipeline.api.Context;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The connections of one component. It opens as many as are taken at once. Any thread may call it. */
final class SqlPool implements AutoCloseable {
    private final SqlPlan plan;
    private final Context context;
    private final List<String> scripts = new ArrayList<>();
    private final Deque<SqlConnection> idle = new ConcurrentLinkedDeque<>();
    private final Set<SqlConnection> open = ConcurrentHashMap.newKeySet();

    SqlPool(SqlPlan plan, Context context) throws IOException, UnrecoverableException {
        this.plan = plan;
        this.context = context;
        plan.dsn().requireDriver();
        for (String pattern : plan.config().get(SqlFields.INIT_FILES)) {
            for (Path file : Globs.expand(pattern)) {
                scripts.add(Files.readString(file).replaceFirst("^\uFEFF", ""));
            }
        }
        plan.config().get(SqlFields.INIT_STATEMENT).ifPresent(scripts::add);
    }

    /** How many the config allows at once. */
    int limit() {
        int most = plan.config().get(SqlFields.MAX_OPEN);
        return plan.dialect() == SqlDialect.SQLITE ? 1 : most == 0 ? Integer.MAX_VALUE : most;
    }

    SqlConnection take() throws SQLException {
        for (SqlConnection session = idle.poll(); session != null; session = idle.poll()) {
            if (session.isUsable()) {
                return session;
            }
            discard(session);
        }
        Connection connection = plan.dsn().connect();
        SqlConnection session = new SqlConnection(connection, plan);
        open.add(session);
        initialise(connection);
        return session;
    }

    /** One that may be broken, or may have a transaction open, is not reusable. */
    void giveBack(SqlConnection session, boolean reusable) {
        if (reusable) {
            idle.push(session);
        } else {
            discard(session);
        }
    }

    void discard(SqlConnection session) {
        open.remove(session);
        session.close();
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(this::discard);
    }

    /** As in Benthos a failure is only logged, since it is most often a table that exists already. */
    private synchronized void initialise(Connection connection) {
        for (String script : scripts) {
            try (Statement statement = connection.createStatement()) {
                if (plan.dialect() == SqlDialect.SQLITE) {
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
}
