package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.schema.Declaration;
import dev.weir.pipeline.schema.Kind;
import dev.weir.pipeline.stages.Rejection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An output as a stage, and which messages it is certain to reject, if any. */
record Route(Stage stage, @Nullable Rejection rejection) {
    /** The plan of an output that wraps others. */
    @FunctionalInterface
    interface Wrapper {
        Route wire(Outputs outputs, Site site);
    }

    static Declaration declare(String name, String doc, Type<Wrapper> config) {
        return new Declaration(Kind.OUTPUT, name, doc, config.shape());
    }

    boolean rejects(List<Message> batch, int index) {
        return rejection != null && rejection.rejects(batch, index);
    }

    Route through(UnaryOperator<Stage> wrapper) {
        return new Route(wrapper.apply(stage), rejection);
    }
}
