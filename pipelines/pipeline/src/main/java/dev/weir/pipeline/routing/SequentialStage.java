package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Sends a batch to one stage, and what that stage wrote to a second. */
public final class SequentialStage implements Stage {
    private final Stage first;
    private final Stage second;
    private final KeySequencer sequencer = new KeySequencer();

    public SequentialStage(Stage first, Stage second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public void accept(KeyedBatch keyed) {
        AtFirst acks = new AtFirst(keyed);
        acks.place.whenFirst(acks::takeTurn);
        first.accept(keyed.with(acks, keyed.follower() == null ? null : acks::messageSettled));
    }

    private final class AtFirst implements AckHandler {
        private final KeyedBatch keyed;
        private final SplitBatch join;
        private final KeySequencer.Place place;
        private final BitSet unsettled;
        private final BitSet abandoned = new BitSet();
        private boolean hasTurn;
        private boolean wasRefused;
        /** The messages below this index have gone on. */
        private int sent;

        AtFirst(KeyedBatch keyed) {
            this.keyed = keyed;
            this.join = new SplitBatch(keyed);
            this.place = sequencer.join(keyed.key());
            this.unsettled = keyed.allIndices();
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
        public void refused(Nack nack) {
            wasRefused = true;
            goOn();
            keyed.acks().refused(nack.decidedBy(new Nack.Verdict() {
                @Override
                public void retry(Runnable whenOver) {
                    nack.verdict().retry(whenOver);
                }

                @Override
                public void abandon() {
                    abandoned.or(nack.indices());
                    nack.abandon();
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
            int to = unsettled.isEmpty() ? keyed.messages().size() : unsettled.nextSetBit(0);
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
            if (to == keyed.messages().size()) {
                place.leave();
            }
        }
    }
}
