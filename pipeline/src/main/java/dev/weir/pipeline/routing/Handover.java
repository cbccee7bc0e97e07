package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that a {@link Fallback}'s primary refused, on their way to its secondary. They keep their places in both
 * until one of the two has written them, so that a retry starts from the primary again and overtakes nothing.
 */
final class Handover implements Receipt, Refusal.Verdict {
    private enum State {
        OPEN,
        /** Both have refused, and the refusal has gone upstream. */
        ASKING,
        WRITTEN_BY_PRIMARY,
        /** The secondary wrote them, or upstream abandoned them. */
        CLOSED
    }

    private final BitSet indices;
    private final Receipt upstream;
    private final List<Refusal> atPrimary = new ArrayList<>();
    private final List<Refusal> atSecondary = new ArrayList<>();
    private State state = State.OPEN;
    private int retriesAtPrimary;
    private int rounds;
    private @Nullable Runnable afterRound;

    Handover(Refusal first, Receipt upstream) {
        this.indices = first.indices();
        this.upstream = upstream;
        atPrimary.add(first);
    }

    boolean covers(Refusal refusal) {
        return state != State.WRITTEN_BY_PRIMARY && refusal.indices().stream().allMatch(indices::get);
    }

    void primaryRefused(Refusal refusal) {
        if (state == State.CLOSED) {
            refusal.abandon();
            return;
        }
        atPrimary.add(refusal);
        if (state == State.OPEN) {
            drain(atSecondary).forEach(Refusal::retry);
        }
    }

    @Override
    public void refused(Refusal refusal) {
        if (state == State.CLOSED || state == State.WRITTEN_BY_PRIMARY) {
            refusal.abandon();
            return;
        }
        atSecondary.add(refusal);
        // With nothing refused at the primary it is being retried, and its outcome decides about this refusal.
        if (state == State.OPEN && !atPrimary.isEmpty()) {
            state = State.ASKING;
            Runnable previousRound = afterRound;
            afterRound = null;
            BitSet all = new BitSet();
            all.set(0, indices.cardinality());
            Refusal.Holds holds =
                    Collections.max(List.of(refusal.holds(), atPrimary.get(0).holds()));
            upstream.refused(new Refusal(all, refusal.cause(), ++rounds, holds, this));
            if (previousRound != null) {
                previousRound.run();
            }
        }
    }

    @Override
    public void settled() {
        close(State.CLOSED);
        upstream.settled();
    }

    @Override
    public void retry(Runnable whenOver) {
        if (state != State.ASKING) {
            whenOver.run();
            return;
        }
        state = State.OPEN;
        afterRound = whenOver;
        List<Refusal> refusals = drain(atPrimary);
        retriesAtPrimary += refusals.size();
        for (Refusal refusal : refusals) {
            refusal.verdict().retry(() -> {
                if (--retriesAtPrimary == 0 && atPrimary.isEmpty()) {
                    close(State.WRITTEN_BY_PRIMARY);
                }
            });
        }
    }

    @Override
    public void abandon() {
        close(State.CLOSED);
    }

    private void close(State outcome) {
        if (state == State.CLOSED || state == State.WRITTEN_BY_PRIMARY) {
            return;
        }
        state = outcome;
        drain(atPrimary).forEach(Refusal::abandon);
        drain(atSecondary).forEach(Refusal::abandon);
        if (afterRound != null) {
            afterRound.run();
        }
    }

    private static List<Refusal> drain(List<Refusal> refusals) {
        List<Refusal> drained = List.copyOf(refusals);
        refusals.clear();
        return drained;
    }
}
