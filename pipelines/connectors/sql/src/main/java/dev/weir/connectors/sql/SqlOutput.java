package dev.weir.connectors.sql;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes each batch in one transaction, on a connection of its own. */
final class SqlOutput implements Output {
    /**
     * SQLite has one writer and syncs for each transaction, so batches that wait for it share one. PostgreSQL shares
     * its syncs among connections by itself, and transactions that the user did not ask for could deadlock there.
     */
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.joiningWholeBatches(512);

    private final SqlPlan plan;
    private final SqlPool pool;

    SqlOutput(SqlPlan plan, Context context) throws IOException, UnrecoverableException {
        this.plan = plan;
        this.pool = new SqlPool(plan, context);
    }

    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = plan.config().get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(Math.min(plan.config().get(SqlFields.MAX_IN_FLIGHT), pool.limit()))
                .withBatching(
                        plan.dialect() == SqlDialect.SQLITE && batching.isNone() ? WHATEVER_IS_WAITING : batching);
    }

    @Override
    public void connect() throws IOException {
        try {
            pool.giveBack(take(), true);
        } catch (SQLException e) {
            throw plan.failure("use", e);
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
                    ? (IOException) new ConnectException("cannot reach " + plan.dsn()).initCause(e)
                    : failure(e);
        }
        BatchWriter writer = new BatchWriter(session, plan.dialect(), batch);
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
            pool.giveBack(session, reusable);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private IOException failure(SQLException failure) {
        return plan.failure("write to", failure);
    }

    private SqlConnection take() throws SQLException {
        SqlConnection session = pool.take();
        try {
            session.prepareAll();
            session.useTransactions();
            return session;
        } catch (SQLException e) {
            pool.discard(session);
            throw e;
        }
    }
}
