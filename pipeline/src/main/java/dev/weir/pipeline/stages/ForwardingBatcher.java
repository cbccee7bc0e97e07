package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.Attempt;
import dev.weir.pipeline.flow.Claim;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.SharedVerdict;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Forms batches for another stage: a batch policy's processors, or a broker's outputs. A batch goes on as one parcel and
 * its keys stay in flight until that has settled, so whatever it is turned into can be retried as it is.
 */
public final class ForwardingBatcher extends Batcher {
    private final Stage next;

    public ForwardingBatcher(Flow flow, Site site, BatchPolicy policy, Stage next) {
        super(flow, site, policy, OutputPolicy.Order.KEPT);
        this.next = next;
    }

    @Override
    boolean canSend() {
        return true;
    }

    @Override
    void send(List<Entry> batch) {
        Forwarded forwarded = new Forwarded(batch);
        boolean followed = batch.stream().anyMatch(entry -> entry.parcel.follower() != null);
        next.accept(new Parcel(
                forwarded, forwarded, messagesOf(batch), true, forwarded, followed ? forwarded::messageSettled : null));
    }

    private final class Forwarded implements Claim, Receipt {
        private final List<Entry> batch;
        private final List<Attempt> attempts = new ArrayList<>(0);
        private boolean forfeited;
        private boolean anyAbandoned;

        Forwarded(List<Entry> batch) {
            this.batch = batch;
        }

        @Override
        public boolean isCancelled() {
            return batch.stream().anyMatch(entry -> entry.parcel.claim().isCancelled());
        }

        @Override
        public void forfeit() {
            forfeited = true;
        }

        @Override
        public boolean isReplayed() {
            return batch.stream().allMatch(entry -> entry.parcel.claim().isReplayed());
        }

        @Override
        public boolean holdsFailures() {
            return batch.stream().allMatch(entry -> entry.parcel.claim().holdsFailures());
        }

        @Override
        public void held(@Nullable FailedMessageException cause) {
            batch.forEach(entry -> entry.parcel.claim().held(cause));
        }

        @Override
        public boolean keepsInputOrder() {
            return batch.stream().anyMatch(entry -> entry.parcel.claim().keepsInputOrder());
        }

        @Override
        public void orderedBy(Object key) {
            batch.forEach(entry -> entry.parcel.claim().orderedBy(key));
        }

        @Override
        public void adopt(Attempt attempt) {
            attempts.add(attempt);
        }

        // The entries count as being written for as long as the batch is out.
        @Override
        public void processing(int change) {}

        @Override
        public void writing(int change) {}

        @Override
        public void settled() {
            for (Attempt attempt : attempts) {
                if (forfeited || anyAbandoned) {
                    attempt.conclude(false);
                } else {
                    batch.forEach(entry -> entry.parcel.claim().adopt(attempt));
                }
            }
            // If one partition's cancellation cost the batch, the others' entries go into a new one.
            batch.forEach(forfeited ? ForwardingBatcher.this::putBack : ForwardingBatcher.this::settle);
            countWriting(batch, -1);
            dispatch.request();
        }

        @Override
        public void refused(Refusal refusal) {
            List<Entry> refused =
                    refusal.indices().stream().mapToObj(batch::get).toList();
            SharedVerdict shared = new SharedVerdict(refusal.verdict(), refused.size(), this::noteAbandoned);
            for (Entry entry : refused) {
                BitSet index = new BitSet();
                index.set(entry.index);
                entry.parcel
                        .receipt()
                        .refused(refusal.about(index)
                                .holding(Refusal.Holds.LATER_OF_ITS_KEY)
                                .decidedBy(shared));
            }
        }

        private void messageSettled(int index) {
            if (!forfeited) {
                batch.get(index).parcel.messageSettled(batch.get(index).index);
            }
        }

        private void noteAbandoned() {
            anyAbandoned = true;
            forfeited |= isCancelled();
        }
    }
}
