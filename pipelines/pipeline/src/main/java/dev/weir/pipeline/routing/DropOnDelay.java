package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SourceRecords;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.flow.Timers;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives up on batches that a stage has not settled in time, which counts as writing them. */
public record DropOnDelay(StageScheduler scheduler, Duration patience, ThrottledLog failureLog, Stage next)
        implements Stage {
    @Override
    public void accept(KeyedBatch keyed) {
        Timed timed = new Timed(keyed);
        next.accept(new KeyedBatch(timed, keyed.key(), keyed.messages(), keyed.urgent(), timed, keyed.follower()));
    }

    /** Stands in for the real source records, so that what is still queued can be cancelled without forfeiting the source. */
    private final class Timed implements SourceRecords, AckHandler {
        private final KeyedBatch keyed;
        private final Timers.Timer timer = scheduler.timers().after(patience.toNanos(), this::drop);
        private boolean dropped;
        private int processing;
        private int writing;

        Timed(KeyedBatch keyed) {
            this.keyed = keyed;
        }

        private void drop() {
            failureLog.add("Dropping a message", new TimeoutException("back pressure"));
            processing(-processing);
            writing(-writing);
            dropped = true;
            scheduler.purgeCancelled();
            keyed.acks().settled();
        }

        @Override
        public boolean isCancelled() {
            return dropped || keyed.sources().isCancelled();
        }

        @Override
        public void forfeit() {
            if (!dropped) {
                keyed.sources().forfeit();
            }
        }

        @Override
        public boolean isReplayed() {
            return keyed.sources().isReplayed();
        }

        @Override
        public boolean holdsFailures() {
            return keyed.sources().holdsFailures();
        }

        @Override
        public void held(@Nullable FailedMessageException cause) {
            if (!dropped) {
                keyed.sources().held(cause);
            }
        }

        @Override
        public boolean keepsInputOrder() {
            return keyed.sources().keepsInputOrder();
        }

        @Override
        public void orderedBy(Object key) {
            keyed.sources().orderedBy(key);
        }

        @Override
        public void adopt(ProcessingAttempt attempt) {
            if (dropped) {
                attempt.conclude(false);
            } else {
                keyed.sources().adopt(attempt);
            }
        }

        @Override
        public void processing(int change) {
            if (!dropped) {
                processing += change;
                keyed.sources().processing(change);
            }
        }

        @Override
        public void writing(int change) {
            if (!dropped) {
                writing += change;
                keyed.sources().writing(change);
            }
        }

        @Override
        public void settled() {
            if (!dropped) {
                timer.cancel();
                keyed.acks().settled();
            }
        }

        @Override
        public void refused(Nack nack) {
            if (dropped) {
                nack.abandon();
            } else {
                keyed.acks().refused(nack);
            }
        }
    }
}
