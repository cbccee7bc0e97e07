package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.List;

/** Sends every batch to all of its outputs at once. */
public record FanOutStage(List<Stage> outputs) implements Stage {
    @Override
    public void accept(KeyedBatch keyed) {
        SplitBatch join = new SplitBatch(keyed);
        for (Stage output : outputs) {
            output.accept(join.part(keyed.allIndices()));
        }
        join.release();
    }
}
