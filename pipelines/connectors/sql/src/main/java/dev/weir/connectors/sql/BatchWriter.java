package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Message;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Commits one batch, or as much of its start as comes before a message that the database refuses. */
final class BatchWriter {
    /** How many rows may be needed together to satisfy a deferred constraint. Trying costs the square of this. */
    private static final int MOST_DEPENDENT_ROWS = 32;

    /** {@code deferred} if the statements ran, and the commit was refused */
    private record Refusal(Exception cause, boolean deferred) {}

    private final SqlConnection session;
    private final SqlDialect dialect;
    private final List<Message> batch;
    private int committed;

    BatchWriter(SqlConnection session, SqlDialect dialect, List<Message> batch) {
        this.session = session;
        this.dialect = dialect;
        this.batch = batch;
    }

    /** How many messages, from the start of the batch, are stored. */
    int committed() {
        return committed;
    }

    /**
     * Halves what it tries until one message is left, since a deferred constraint does not say which row broke it.
     * Returns why the message after those {@link #committed} was refused, and throws what is no message's fault.
     */
    Optional<Exception> commitUntilBad() throws SQLException {
        for (int count = batch.size(); committed < batch.size(); ) {
            count = Math.min(count, batch.size() - committed);
            Optional<Refusal> refusal = commitNext(count);
            if (refusal.isPresent() && count > 1) {
                count = (count + 1) / 2;
            } else if (refusal.isPresent()) {
                if (!refusal.get().deferred() || !commitWithLaterRows()) {
                    return refusal.map(Refusal::cause);
                }
                count = batch.size();
            }
        }
        return Optional.empty();
    }

    /** A row may be sound together with those after it, as a child is with the parent that follows. */
    private boolean commitWithLaterRows() throws SQLException {
        for (int count = 2; count <= Math.min(MOST_DEPENDENT_ROWS, batch.size() - committed); count++) {
            Optional<Refusal> refusal = commitNext(count);
            if (refusal.isEmpty() || !refusal.get().deferred()) {
                return refusal.isEmpty();
            }
        }
        return false;
    }

    private Optional<Refusal> commitNext(int count) throws SQLException {
        boolean ran = false;
        try {
            for (int index = committed; index < committed + count; index++) {
                session.add(batch, index);
            }
            session.flush();
            ran = true;
            session.commit();
            committed += count;
            return Optional.empty();
        } catch (SQLException | IllegalArgumentException failure) {
            if (failure instanceof SQLException refusal && !dialect.mayBeAboutTheStatement(refusal)) {
                throw refusal;
            }
            session.rollback();
            return Optional.of(new Refusal(failure, ran));
        }
    }
}
