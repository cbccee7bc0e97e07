package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;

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
        Turnstile.Place place = turnstile.join(parcel.key());
        BitSet written = parcel.allIndices();
        first.accept(parcel.with(new Receipt() {
            @Override
            public void settled() {
                place.whenFirst(() -> goOn(parcel, written));
                place.leave();
            }

            @Override
            public void refused(Refusal refusal) {
                parcel.receipt().refused(refusal.decidedBy(new Refusal.Verdict() {
                    @Override
                    public void retry(Runnable whenOver) {
                        refusal.verdict().retry(whenOver);
                    }

                    @Override
                    public void abandon() {
                        written.andNot(refusal.indices());
                        refusal.abandon();
                    }
                }));
            }
        }));
    }

    private void goOn(Parcel parcel, BitSet written) {
        Join join = new Join(parcel.receipt());
        if (!written.isEmpty()) {
            second.accept(parcel.with(parcel.select(written), join.part(written)));
        }
        join.release();
    }
}
