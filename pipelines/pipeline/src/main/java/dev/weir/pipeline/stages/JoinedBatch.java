package dev.weir.pipeline.stages;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SharedVerdict;
import dev.weir.pipeline.flow.SourceRecords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch made of messages from other batches, which stands for all their source records. */
class JoinedBatch implements SourceRecords, AckHandler {
    interface Ending {
        /** Must settle each entry, or keep it for another batch. */
        void settled(boolean forfeited);
    }

    private final List<BatcherEntry> batch;
    private final Ending ending;
    private final List<ProcessingAttempt> attempts = new ArrayList<>(0);
    private boolean forfeited;
    private boolean left;
    private boolean anyAbandoned;

    JoinedBatch(List<BatcherEntry> batch, Ending ending) {
        this.ending = ending;
        this.batch = batch;
    }

    @Override
    public boolean isCancelled() {
        return batch.stream().anyMatch(entry -> entry.keyed.sources().isCancelled());
    }

    @Override
    public void forfeit() {
        forfeited = true;
    }

    @Override
    public void leave() {
        left = true;
        batch.forEach(entry -> entry.keyed.sources().leave());
    }

    @Override
    public boolean isReplayed() {
        return batch.stream().allMatch(entry -> entry.keyed.sources().isReplayed());
    }

    @Override
    public boolean holdsFailures() {
        return batch.stream().allMatch(entry -> entry.keyed.sources().holdsFailures());
    }

    @Override
    public void held(@Nullable FailedMessageException cause) {
        FailedMessageException shared = cause == null || batch.size() == 1
                ? cause
                : new FailedMessageException(
                        "it is in a batch of " + batch.size() + ", for one of which " + cause.getMessage());
        batch.forEach(entry -> entry.keyed.sources().held(shared));
    }

    @Override
    public boolean keepsInputOrder() {
        return batch.stream().anyMatch(entry -> entry.keyed.sources().keepsInputOrder());
    }

    @Override
    public void orderedBy(Object key) {
        batch.forEach(entry -> entry.keyed.sources().orderedBy(key));
    }

    @Override
    public void adopt(ProcessingAttempt attempt) {
        attempts.add(attempt);
    }

    // The entries count as being written for as long as the batch is out.
    @Override
    public void processing(int change) {}

    @Override
    public void writing(int change) {}

    @Override
    public void settled() {
        for (ProcessingAttempt attempt : attempts) {
            if (forfeited || left || anyAbandoned) {
                attempt.conclude(false);
            } else {
                batch.forEach(entry -> entry.keyed.sources().adopt(attempt));
            }
        }
        ending.settled(forfeited);
    }

    @Override
    public void refused(Nack nack) {
        List<BatcherEntry> refused =
                nack.indices().stream().mapToObj(batch::get).toList();
        SharedVerdict shared = new SharedVerdict(nack.verdict(), refused.size(), this::noteAbandoned);
        for (BatcherEntry entry : refused) {
            BitSet index = new BitSet();
            index.set(entry.index);
            entry.keyed
                    .acks()
                    .refused(nack.about(index)
                            .holding(Nack.Holds.LATER_OF_ITS_KEY)
                            .decidedBy(shared));
        }
    }

    void messageSettled(int index) {
        if (!forfeited) {
            batch.get(index).keyed.messageSettled(batch.get(index).index);
        }
    }

    private void noteAbandoned() {
        anyAbandoned = true;
        forfeited |= isCancelled();
    }
}
