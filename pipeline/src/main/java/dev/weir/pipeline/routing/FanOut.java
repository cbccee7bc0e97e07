package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Stage;
import java.util.List;

/** Sends every parcel to all of its outputs at once. */
public record FanOut(List<Stage> outputs) implements Stage {
    @Override
    public void accept(Parcel parcel) {
        Join join = new Join(parcel);
        for (Stage output : outputs) {
            output.accept(join.part(parcel.allIndices()));
        }
        join.release();
    }
}
