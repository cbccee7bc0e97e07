package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import java.util.BitSet;

/** Messages that a wrapper turns away itself, and turns away again whenever they are retried. */
final class StandingRefusal implements Refusal.Verdict {
    private final Receipt receipt;
    private final Exception cause;
    private int attempts;

    private StandingRefusal(Receipt receipt, Exception cause) {
        this.receipt = receipt;
        this.cause = cause;
    }

    static void refuse(Join join, int index, String reason) {
        BitSet selected = new BitSet();
        selected.set(index);
        new StandingRefusal(join.part(selected).receipt(), new Exception(reason)).report();
    }

    @Override
    public void retry(Runnable whenOver) {
        report();
        whenOver.run();
    }

    @Override
    public void abandon() {
        receipt.settled();
    }

    private void report() {
        BitSet only = new BitSet();
        only.set(0);
        receipt.refused(new Refusal(only, cause, ++attempts, Refusal.Holds.NOTHING, this));
    }
}
