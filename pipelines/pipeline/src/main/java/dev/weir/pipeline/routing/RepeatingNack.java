package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.SplitBatch;
import java.util.BitSet;

/** Messages that a wrapper turns away itself, and turns away again whenever they are retried. */
final class RepeatingNack implements Nack.Verdict {
    private final KeyedBatch refused;
    private final Exception cause;
    private int attempts;

    private RepeatingNack(KeyedBatch refused, Exception cause) {
        this.refused = refused;
        this.cause = cause;
    }

    static void refuse(SplitBatch join, int index, Exception cause) {
        BitSet selected = new BitSet();
        selected.set(index);
        refuseAll(join.part(selected), cause);
    }

    static void refuseAll(KeyedBatch keyed, Exception cause) {
        new RepeatingNack(keyed, cause).report();
    }

    @Override
    public void retry(Runnable whenOver) {
        report();
        whenOver.run();
    }

    @Override
    public void abandon() {
        refused.acks().settled();
    }

    private void report() {
        refused.acks().refused(new Nack(refused.allIndices(), cause, ++attempts, Nack.Holds.NOTHING, this));
    }
}
