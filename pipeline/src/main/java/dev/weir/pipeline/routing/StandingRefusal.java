package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Refusal;
import java.util.BitSet;

/** Messages that a wrapper turns away itself, and turns away again whenever they are retried. */
final class StandingRefusal implements Refusal.Verdict {
    private final Parcel refused;
    private final Exception cause;
    private int attempts;

    private StandingRefusal(Parcel refused, Exception cause) {
        this.refused = refused;
        this.cause = cause;
    }

    static void refuse(Join join, int index, Exception cause) {
        BitSet selected = new BitSet();
        selected.set(index);
        refuseAll(join.part(selected), cause);
    }

    static void refuseAll(Parcel parcel, Exception cause) {
        new StandingRefusal(parcel, cause).report();
    }

    @Override
    public void retry(Runnable whenOver) {
        report();
        whenOver.run();
    }

    @Override
    public void abandon() {
        refused.receipt().settled();
    }

    private void report() {
        refused.receipt().refused(new Refusal(refused.allIndices(), cause, ++attempts, Refusal.Holds.NOTHING, this));
    }
}
