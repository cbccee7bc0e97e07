package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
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
    private final Parcel refused;
    private final Consumer<Handover> whenRetried;
    private final boolean urgent;
    /** Of the refused messages, those that the secondary has written. */
    private final BitSet written = new BitSet();

    private final List<Refusal> atPrimary = new ArrayList<>();
    private final List<Refusal> atSecondary = new ArrayList<>();
    private State state = State.OPEN;
    private int retriesAtPrimary;
    private int rounds;
    private boolean leftPrimary;
    private @Nullable Runnable afterRound;

    /** {@code refused} has the messages of the refusal */
    Handover(Refusal first, Parcel refused, Consumer<Handover> whenRetried) {
        this.indices = first.indices();
        this.refused = refused;
        this.whenRetried = whenRetried;
        this.urgent = first.holds() != Refusal.Holds.NOTHING;
        atPrimary.add(first);
    }

    /** What the secondary gets. */
    Parcel parcel(String reason) {
        List<Message> messages = refused.messages().stream()
                .map(message -> message.withMetadata("fallback_error", reason))
                .toList();
        return new Parcel(refused.claim(), refused.key(), messages, urgent || refused.urgent(), this, index -> {
            written.set(index);
            refused.messageSettled(index);
        });
    }

    /** Whether the secondary has refused, and is left alone until a retry at the primary has an outcome. */
    boolean awaitsPrimary() {
        return state == State.OPEN && !atSecondary.isEmpty();
    }

    /**
     * Gives up the messages' places at the primary, for when what they wait for is queued behind them there. They can then
     * only go to the secondary, so order still holds at both.
     */
    void leavePrimary() {
        if (leftPrimary || state != State.OPEN || atPrimary.isEmpty()) {
            return;
        }
        leftPrimary = true;
        List<Refusal> held = drain(atPrimary);
        atPrimary.add(standIn(held.get(0)));
        held.forEach(Refusal::abandon);
    }

    /** Behaves as a primary that refuses every retry at once. */
    private Refusal standIn(Refusal original) {
        return original.decidedBy(new Refusal.Verdict() {
            @Override
            public void retry(Runnable whenOver) {
                atPrimary.add(standIn(original));
                retrySecondary();
                whenOver.run();
            }

            @Override
            public void abandon() {}
        });
    }

    void retrySecondary() {
        drain(atSecondary).forEach(Refusal::retry);
    }

    boolean covers(Refusal refusal) {
        return state != State.WRITTEN_BY_PRIMARY && refusal.indices().stream().allMatch(indices::get);
    }

    void primaryRefused(Refusal refusal) {
        if (state == State.CLOSED || leftPrimary) {
            refusal.abandon();
            return;
        }
        atPrimary.add(refusal);
        if (state == State.OPEN) {
            retrySecondary();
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
            BitSet unwritten = refused.allIndices();
            unwritten.andNot(written);
            unwritten.or(refusal.indices());
            Refusal.Holds holds =
                    Collections.max(List.of(refusal.holds(), atPrimary.get(0).holds()));
            refused.receipt().refused(new Refusal(unwritten, refusal.cause(), ++rounds, holds, this));
            if (previousRound != null) {
                previousRound.run();
            }
        }
    }

    @Override
    public void settled() {
        close(State.CLOSED);
        refused.receipt().settled();
    }

    @Override
    public void retry(Runnable whenOver) {
        if (state != State.ASKING) {
            whenOver.run();
            return;
        }
        state = State.OPEN;
        afterRound = whenOver;
        whenRetried.accept(this);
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
