package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;
import java.util.List;

/** Refuses flagged messages, and passes on the rest. */
public record RejectErrored(Stage next) implements Stage {
    @Override
    public void accept(KeyedBatch keyed) {
        List<Message> messages = keyed.messages();
        BitSet clean = new BitSet();
        for (int i = 0; i < messages.size(); i++) {
            clean.set(i, messages.get(i).error() == null);
        }
        if (clean.cardinality() == messages.size()) {
            next.accept(keyed);
            return;
        }
        SplitBatch join = new SplitBatch(keyed);
        if (!clean.isEmpty()) {
            next.accept(join.part(clean));
        }
        for (int i = clean.nextClearBit(0); i < messages.size(); i = clean.nextClearBit(i + 1)) {
            RepeatingNack.refuse(
                    join,
                    i,
                    new Exception("rejected due to failed processing: "
                            + messages.get(i).error()));
        }
        join.release();
    }
}
