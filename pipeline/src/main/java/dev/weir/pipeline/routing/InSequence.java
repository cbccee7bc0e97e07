package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Sends a parcel to one stage, and what that stage wrote to a second. */
public final class InSequence implements Stage {
    private final Stage first;
    private final Stage second;
    private final Turnstile turnstile = new Turnstile();

    public InSequence(Stage first, Stage second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public void accept(Parcel parcel) {
        AtFirst receipt = new AtFirst(parcel);
        receipt.place.whenFirst(receipt::takeTurn);
        first.accept(parcel.with(receipt, parcel.follower() == null ? null : receipt::messageSettled));
    }

    private final class AtFirst implements Receipt {
        private final Parcel parcel;
        private final Join join;
        private final Turnstile.Place place;
        private final BitSet unsettled;
        private final BitSet abandoned = new BitSet();
        private boolean hasTurn;
        private boolean wasRefused;
        /** The messages below this index have gone on. */
        private int sent;

        AtFirst(Parcel parcel) {
            this.parcel = parcel;
            this.join = new Join(parcel);
            this.place = turnstile.join(parcel.key());
            this.unsettled = parcel.allIndices();
        }

        @Override
        public void settled() {
            unsettled.clear();
            place.whenFirst(() -> {
                takeTurn();
                join.release();
            });
        }

        @Override
        public void refused(Refusal refusal) {
            wasRefused = true;
            goOn();
            parcel.receipt().refused(refusal.decidedBy(new Refusal.Verdict() {
                @Override
                public void retry(Runnable whenOver) {
                    refusal.verdict().retry(whenOver);
                }

                @Override
                public void abandon() {
                    abandoned.or(refusal.indices());
                    refusal.abandon();
                }
            }));
        }

        private void takeTurn() {
            hasTurn = true;
            goOn();
        }

        private void messageSettled(int index) {
            unsettled.clear(index);
            goOn();
        }

        /** A batch goes on whole, unless a fallback may be waiting to hear of the messages before a refused one. */
        private void goOn() {
            int from = sent;
            int to = unsettled.isEmpty() ? parcel.messages().size() : unsettled.nextSetBit(0);
            if (!hasTurn || to == from || !(wasRefused || unsettled.isEmpty())) {
                return;
            }
            sent = to;
            BitSet written = new BitSet();
            written.set(from, to);
            written.andNot(abandoned);
            if (!written.isEmpty()) {
                second.accept(join.part(written));
            }
            IntStream.range(from, to).forEach(join::release);
            if (to == parcel.messages().size()) {
                place.leave();
            }
        }
    }
}
