package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import java.util.List;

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
        JoinedBatch joined = new JoinedBatch(batch, forfeited -> {
            // If one partition's cancellation cost the batch, the others' entries go into a new one.
            batch.forEach(forfeited ? this::putBack : this::settle);
            countWriting(batch, -1);
            dispatch.request();
        });
        boolean followed = batch.stream().anyMatch(entry -> entry.keyed.follower() != null);
        next.accept(new KeyedBatch(
                joined, joined, messagesOf(batch), true, joined, followed ? joined::messageSettled : null));
    }
}
