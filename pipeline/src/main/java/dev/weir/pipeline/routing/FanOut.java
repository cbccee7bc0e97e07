package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Stage;
import java.util.List;
import java.util.function.UnaryOperator;

/** Sends every parcel to all of its outputs at once. */
public record FanOut(List<Stage> outputs) implements Stage {
    @Override
    public void accept(Parcel parcel) {
        Join join = new Join(parcel.receipt());
        for (Stage output : outputs) {
            output.accept(parcel.with(join.part(UnaryOperator.identity())));
        }
        join.release();
    }
}
