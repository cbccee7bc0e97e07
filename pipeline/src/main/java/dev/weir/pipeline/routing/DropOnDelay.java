package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Attempt;
import dev.weir.pipeline.flow.Claim;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.Timers;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives up on parcels that a stage has not settled in time, which counts as writing them. */
public record DropOnDelay(Flow flow, Duration patience, Complaints complaints, Stage next) implements Stage {
    @Override
    public void accept(Parcel parcel) {
        Timed timed = new Timed(parcel);
        next.accept(new Parcel(timed, parcel.key(), parcel.messages(), parcel.urgent(), timed, parcel.follower()));
    }

    /** Stands in for the real claim, so that what is still queued can be cancelled without forfeiting the source. */
    private final class Timed implements Claim, Receipt {
        private final Parcel parcel;
        private final Timers.Timer timer = flow.timers().after(patience.toNanos(), this::drop);
        private boolean dropped;
        private int processing;
        private int writing;

        Timed(Parcel parcel) {
            this.parcel = parcel;
        }

        private void drop() {
            complaints.add("Dropping a message", new TimeoutException("back pressure"));
            processing(-processing);
            writing(-writing);
            dropped = true;
            flow.purgeCancelled();
            parcel.receipt().settled();
        }

        @Override
        public boolean isCancelled() {
            return dropped || parcel.claim().isCancelled();
        }

        @Override
        public void forfeit() {
            if (!dropped) {
                parcel.claim().forfeit();
            }
        }

        @Override
        public boolean isReplayed() {
            return parcel.claim().isReplayed();
        }

        @Override
        public boolean holdsFailures() {
            return parcel.claim().holdsFailures();
        }

        @Override
        public void held(@Nullable FailedMessageException cause) {
            if (!dropped) {
                parcel.claim().held(cause);
            }
        }

        @Override
        public boolean keepsInputOrder() {
            return parcel.claim().keepsInputOrder();
        }

        @Override
        public void orderedBy(Object key) {
            parcel.claim().orderedBy(key);
        }

        @Override
        public void adopt(Attempt attempt) {
            if (dropped) {
                attempt.conclude(false);
            } else {
                parcel.claim().adopt(attempt);
            }
        }

        @Override
        public void processing(int change) {
            if (!dropped) {
                processing += change;
                parcel.claim().processing(change);
            }
        }

        @Override
        public void writing(int change) {
            if (!dropped) {
                writing += change;
                parcel.claim().writing(change);
            }
        }

        @Override
        public void settled() {
            if (!dropped) {
                timer.cancel();
                parcel.receipt().settled();
            }
        }

        @Override
        public void refused(Refusal refusal) {
            if (dropped) {
                refusal.abandon();
            } else {
                parcel.receipt().refused(refusal);
            }
        }
    }
}
