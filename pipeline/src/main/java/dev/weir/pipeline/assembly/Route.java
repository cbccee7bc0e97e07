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

/**
 * An output as a stage, and what can be foreseen about it.
 *
 * @param rejection which messages it is certain to reject, if any
 * @param withholdsFlagged whether it writes no message that arrives with an unchecked error
 * @param checksErrors whether it may refuse a message because the config tells it to look at the error
 */
record Route(Stage stage, @Nullable Rejection rejection, boolean withholdsFlagged, boolean checksErrors) {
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
        return new Route(wrapper.apply(stage), rejection, withholdsFlagged, checksErrors);
    }

    Route rejecting(@Nullable Rejection other) {
        return new Route(stage, other, withholdsFlagged, checksErrors);
    }

    /** For messages that only come here once the config has looked at their errors. */
    Route afterErrorCheck() {
        Stage checked = parcel -> stage.accept(parcel.withMessages(Message.withErrorsChecked(parcel.messages())));
        return new Route(checked, rejection, false, true);
    }

    /** A stage that chooses among these routes, or sends to all of them. */
    static Route over(List<Route> routes, Stage stage, @Nullable Rejection rejection) {
        return new Route(
                stage,
                rejection,
                routes.stream().allMatch(Route::withholdsFlagged),
                routes.stream().anyMatch(Route::checksErrors));
    }
}
