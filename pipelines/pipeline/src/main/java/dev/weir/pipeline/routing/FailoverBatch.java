package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Messages that a {@link FallbackStage}'s primary refused, on their way to its secondary. They keep their places in both
 * until one of the two has written them, so that a retry starts from the primary again and overtakes nothing.
 */
final class FailoverBatch implements AckHandler, Nack.Verdict {
    private enum State {
        OPEN,
        /** Both have refused, and the refusal has gone upstream. */
        ASKING,
        WRITTEN_BY_PRIMARY,
        /** The secondary wrote them, or upstream abandoned them. */
        CLOSED
    }

    private final BitSet indices;
    private final KeyedBatch refused;
    private final Consumer<FailoverBatch> whenRetried;
    private final boolean urgent;
    /** Of the refused messages, those that the secondary has written. */
    private final BitSet written = new BitSet();

    private final List<Nack> atPrimary = new ArrayList<>();
    private final List<Nack> atSecondary = new ArrayList<>();
    private State state = State.OPEN;
    private int retriesAtPrimary;
    private int rounds;
    private boolean leftPrimary;
    private @Nullable Runnable afterRound;

    /** {@code refused} has the messages of the refusal */
    FailoverBatch(Nack first, KeyedBatch refused, Consumer<FailoverBatch> whenRetried) {
        this.indices = first.indices();
        this.refused = refused;
        this.whenRetried = whenRetried;
        this.urgent = first.holds() != Nack.Holds.NOTHING;
        atPrimary.add(first);
    }

    /** What the secondary gets. */
    KeyedBatch forSecondary(String reason) {
        List<Message> messages = refused.messages().stream()
                .map(message -> message.withMetadata("fallback_error", reason))
                .toList();
        return new KeyedBatch(refused.sources(), refused.key(), messages, urgent || refused.urgent(), this, index -> {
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
        List<Nack> held = drain(atPrimary);
        atPrimary.add(standIn(held.get(0)));
        held.forEach(Nack::abandon);
    }

    /** Behaves as a primary that refuses every retry at once. */
    private Nack standIn(Nack original) {
        return original.decidedBy(new Nack.Verdict() {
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
        drain(atSecondary).forEach(Nack::retry);
    }

    boolean covers(Nack nack) {
        return state != State.WRITTEN_BY_PRIMARY && nack.indices().stream().allMatch(indices::get);
    }

    void primaryRefused(Nack nack) {
        if (state == State.CLOSED || leftPrimary) {
            nack.abandon();
            return;
        }
        atPrimary.add(nack);
        if (state == State.OPEN) {
            retrySecondary();
        }
    }

    @Override
    public void refused(Nack nack) {
        if (state == State.CLOSED || state == State.WRITTEN_BY_PRIMARY) {
            nack.abandon();
            return;
        }
        atSecondary.add(nack);
        // With nothing refused at the primary it is being retried, and its outcome decides about this refusal.
        if (state == State.OPEN && !atPrimary.isEmpty()) {
            state = State.ASKING;
            Runnable previousRound = afterRound;
            afterRound = null;
            BitSet unwritten = refused.allIndices();
            unwritten.andNot(written);
            unwritten.or(nack.indices());
            Nack.Holds holds =
                    Collections.max(List.of(nack.holds(), atPrimary.get(0).holds()));
            refused.acks().refused(new Nack(unwritten, nack.cause(), ++rounds, holds, this));
            if (previousRound != null) {
                previousRound.run();
            }
        }
    }

    @Override
    public void settled() {
        close(State.CLOSED);
        refused.acks().settled();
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
        List<Nack> refusals = drain(atPrimary);
        retriesAtPrimary += refusals.size();
        for (Nack nack : refusals) {
            nack.verdict().retry(() -> {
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
        drain(atPrimary).forEach(Nack::abandon);
        drain(atSecondary).forEach(Nack::abandon);
        if (afterRound != null) {
            afterRound.run();
        }
    }

    private static List<Nack> drain(List<Nack> refusals) {
        List<Nack> drained = List.copyOf(refusals);
        refusals.clear();
        return drained;
    }
}
