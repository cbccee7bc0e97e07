package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs statements for the messages of a batch on one connection, and flags those for which that fails. */
final class SqlProcessor implements Processor {
    private static final String RESULT_LIMIT = "maxResultBuffer";
    private static final String TOO_LARGE = "the result is larger than pipeline.max_bytes; give the query a LIMIT";

    private final SqlPlan plan;
    private final boolean insertsBatches;
    private final Context context;
    private final SqlPool pool;
    private final Semaphore connections;

    /** @param insertsBatches a batch is one transaction, and its messages stay as they are */
    SqlProcessor(SqlPlan plan, boolean insertsBatches, Context context) throws IOException, UnrecoverableException {
        // Outside a transaction PostgreSQL's driver reads a whole result before it returns a row.
        this.plan = plan.dialect().isPostgres()
                ? plan.withProperty(RESULT_LIMIT, Long.toString(context.byteBudget()))
                : plan;
        this.insertsBatches = insertsBatches;
        this.context = context;
        this.pool = new SqlPool(this.plan, context);
        this.connections = new Semaphore(pool.limit());
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch);
        int finished = 0;
        connections.acquire();
        try {
            SqlConnection session = pool.take();
            boolean reusable = false;
            try {
                if (insertsBatches || plan.queries().size() > 1) {
                    session.useTransactions();
                }
                for (; finished < batch.size(); finished = insertsBatches ? batch.size() : finished + 1) {
                    attempt(session, batch, results, finished);
                }
                reusable = true;
            } finally {
                pool.giveBack(session, reusable);
            }
        } catch (SQLException e) {
            // The driver has no code of its own for that limit, and closes the connection over it.
            String reason = String.valueOf(e.getMessage()).contains(RESULT_LIMIT)
                    ? TOO_LARGE
                    : context.describe(plan.failure("use", e));
            flag(batch, results, finished, batch.size(), reason);
        } finally {
            connections.release();
        }
        return List.of(results);
    }

    @Override
    public void close() {
        pool.close();
    }

    /** One transaction. What fails keeps its content. Throws what is no message's fault. */
    private void attempt(SqlConnection session, List<Message> batch, List<Message> results, int index)
            throws SQLException {
        try {
            if (insertsBatches) {
                insert(session, batch, results);
            } else {
                query(session, results, index);
            }
            session.commit();
        } catch (SQLException | IllegalArgumentException failure) {
            if (failure instanceof SQLException e && !plan.dialect().mayBeAboutTheStatement(e)) {
                throw e;
            }
            String reason = context.describe(
                    failure instanceof SQLException e ? plan.failure("run the statement on", e) : failure);
            flag(batch, results, index, insertsBatches ? batch.size() : index + 1, reason);
            session.rollback();
        }
    }

    private void insert(SqlConnection session, List<Message> batch, List<Message> results) throws SQLException {
        for (int index = 0; index < batch.size(); index++) {
            try {
                session.add(batch, index);
            } catch (IllegalArgumentException e) {
                flag(batch, results, index, index + 1, context.describe(e));
            }
        }
        session.flush();
    }

    private void query(SqlConnection session, List<Message> results, int index) throws SQLException {
        for (int position = 0; position < plan.queries().size(); position++) {
            SqlQuery query = plan.queries().get(position);
            try (SqlRows rows = session.query(position, query.valuesOf(results, index))) {
                if (query.keepsResult()) {
                    results.set(index, results.get(index).withStructured(all(rows)));
                }
            }
        }
    }

    private static void flag(List<Message> batch, List<Message> results, int from, int to, String reason) {
        for (int index = from; index < to; index++) {
            results.set(index, batch.get(index).withError(reason));
        }
    }

    private List<Object> all(SqlRows rows) throws SQLException {
        List<Object> all = new ArrayList<>();
        long bytes = 0;
        for (Map<String, @Nullable Object> row = rows.next(); row != null; row = rows.next()) {
            bytes += rows.rowBytes();
            if (bytes > context.byteBudget()) {
                throw new IllegalArgumentException(TOO_LARGE);
            }
            all.add(row);
        }
        return all;
    }
}
