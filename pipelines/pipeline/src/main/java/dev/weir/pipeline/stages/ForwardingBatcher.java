package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SharedVerdict;
import dev.weir.pipeline.flow.SourceRecords;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Forms batches for another stage: a batch policy's processors, or a broker's outputs. A batch goes on whole and
 * its keys stay in flight until that has settled, so whatever it is turned into can be retried as it is.
 */
public final class ForwardingBatcher extends Batcher {
    private final Stage next;

    public ForwardingBatcher(StageScheduler scheduler, ComponentScope scope, BatchPolicy policy, Stage next) {
        super(scheduler, scope, policy, OutputPolicy.Order.KEPT);
        this.next = next;
    }

    @Override
    boolean canSend() {
        return true;
    }

    @Override
    void send(List<List<BatcherEntry>> batches) {
        batches.forEach(this::forward);
    }

    private void forward(List<BatcherEntry> batch) {
        Forwarded forwarded = new Forwarded(batch);
        boolean followed = batch.stream().anyMatch(entry -> entry.keyed.follower() != null);
        next.accept(new KeyedBatch(
                forwarded, forwarded, messagesOf(batch), true, forwarded, followed ? forwarded::messageSettled : null));
    }

    private final class Forwarded implements SourceRecords, AckHandler {
        private final List<BatcherEntry> batch;
        private final List<ProcessingAttempt> attempts = new ArrayList<>(0);
        private boolean forfeited;
        private boolean anyAbandoned;

        Forwarded(List<BatcherEntry> batch) {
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
                if (forfeited || anyAbandoned) {
                    attempt.conclude(false);
                } else {
                    batch.forEach(entry -> entry.keyed.sources().adopt(attempt));
                }
            }
            // If one partition's cancellation cost the batch, the others' entries go into a new one.
            batch.forEach(forfeited ? ForwardingBatcher.this::putBack : ForwardingBatcher.this::settle);
            countWriting(batch, -1);
            dispatch.request();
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

        private void messageSettled(int index) {
            if (!forfeited) {
                batch.get(index).keyed.messageSettled(batch.get(index).index);
            }
        }

        private void noteAbandoned() {
            anyAbandoned = true;
            forfeited |= isCancelled();
        }
    }
}
