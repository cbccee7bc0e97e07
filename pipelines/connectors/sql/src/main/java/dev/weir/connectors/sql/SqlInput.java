package dev.weir.connectors.sql;

import dev.weir.connectors.checkpoint.SilenceWatch;
import dev.weir.connectors.checkpoint.UnwrittenBatches;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes a message of each row of one query, and then ends. A lost connection runs the query again from its start. */
final class SqlInput implements Input {
    private static final int COMMIT_SECONDS = 5;
    private static final Message EMPTY = Message.of(new byte[0]);

    private final SqlPlan plan;
    private final Context context;
    private final SqlPool pool;
    private final Phaser commits = new Phaser(1);

    /** Kept for another try, which would otherwise miss rows if the arguments follow the clock. */
    private @Nullable List<?> arguments;

    SqlInput(SqlPlan plan, Context context) throws IOException, UnrecoverableException {
        this.plan = plan;
        this.context = context;
        this.pool = new SqlPool(plan, context);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(plan.config().get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        SqlConnection session;
        try {
            session = pool.take();
        } catch (SQLException e) {
            throw plan.failure("use", e);
        }
        intake.connected();
        boolean handedOver = false;
        try (SilenceWatch watch = new SilenceWatch(context, plan.dsn().toString())) {
            commitOnce(read(session, intake, watch), session);
            handedOver = true;
        } catch (SQLException e) {
            // The class 40 is a deadlock or a conflict, which another try may not meet.
            if (plan.dialect().mayBeAboutTheStatement(e)
                    && !String.valueOf(e.getSQLState()).startsWith("40")) {
                throw new UnrecoverableException("the query failed on " + plan.dsn(), e);
            }
            throw plan.failure("finish the query, which will run again from its start, on", e);
        } catch (IllegalArgumentException e) {
            throw new UnrecoverableException("the query failed on " + plan.dsn(), e);
        } finally {
            if (!handedOver) {
                pool.discard(session);
            }
        }
    }

    @Override
    public void close() {
        try {
            commits.awaitAdvanceInterruptibly(commits.arrive(), COMMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException e) {
            context.logger().warn("The query is not committed, so what it changed is undone");
        }
        pool.close();
    }

    private CompletableFuture<Boolean> read(SqlConnection session, Intake intake, SilenceWatch watch)
            throws SQLException, InterruptedException {
        if (arguments == null) {
            arguments = plan.queries().get(0).valuesOf(List.of(), 0);
        }
        // PostgreSQL streams only within a transaction. In SQLite one would lock out an output to the same file.
        if (plan.dialect() != SqlDialect.SQLITE) {
            session.useTransactions();
        }
        UnwrittenBatches unwritten = new UnwrittenBatches();
        // Closing the rows early would fetch the rest, so after a failure they go with the connection.
        SqlRows rows = session.query(0, arguments);
        for (Map<String, @Nullable Object> row = rows.next(); row != null; row = rows.next()) {
            unwritten.add(watch.submit(intake, List.of(EMPTY.withStructured(row))));
        }
        rows.close();
        arguments = null;
        return unwritten.finish();
    }

    /**
     * What a {@code DELETE ... RETURNING} has taken comes back unless the output has it. The input does not wait for that,
     * since an output may keep its last batch until the input ends.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The action handles its failures.
    private void commitOnce(CompletableFuture<Boolean> allWritten, SqlConnection session) {
        commits.register();
        allWritten.thenAcceptAsync(written -> {
            try {
                if (written) {
                    session.commit();
                }
            } catch (SQLException e) {
                context.logger()
                        .warn("The query is not committed, so what it changed is undone: {}", context.describe(e));
            } finally {
                pool.discard(session);
                commits.arriveAndDeregister();
            }
        });
    }
}
