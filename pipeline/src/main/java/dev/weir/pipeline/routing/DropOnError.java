package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.function.Predicate;

/** Gives up on refused messages whose error matches, which counts as writing them. */
public record DropOnError(Predicate<Exception> matches, Complaints complaints, Stage next) implements Stage {
    @Override
    public void accept(Parcel parcel) {
        next.accept(parcel.with(new Receipt() {
            @Override
            public void settled() {
                parcel.receipt().settled();
            }

            @Override
            public void refused(Refusal refusal) {
                if (matches.test(refusal.cause())) {
                    complaints.add("Dropping a message", refusal.cause());
                    refusal.abandon();
                } else {
                    parcel.receipt().refused(refusal);
                }
            }
        }));
    }
}
