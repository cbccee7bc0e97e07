package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;
import java.util.List;

/** Refuses flagged messages, and passes on the rest. */
public record RejectErrored(Stage next) implements Stage {
    @Override
    public void accept(Parcel parcel) {
        List<Message> messages = parcel.messages();
        BitSet clean = new BitSet();
        for (int i = 0; i < messages.size(); i++) {
            clean.set(i, messages.get(i).error() == null);
        }
        if (clean.cardinality() == messages.size()) {
            next.accept(parcel);
            return;
        }
        Join join = new Join(parcel);
        if (!clean.isEmpty()) {
            next.accept(join.part(clean));
        }
        for (int i = clean.nextClearBit(0); i < messages.size(); i = clean.nextClearBit(i + 1)) {
            StandingRefusal.refuse(
                    join,
                    i,
                    new Exception("rejected due to failed processing: "
                            + messages.get(i).error()));
        }
        join.release();
    }
}
