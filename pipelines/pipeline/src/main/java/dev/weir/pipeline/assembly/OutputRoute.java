package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.stages.RejectionTest;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An output as a stage, and what can be foreseen about it.
 *
 * @param rejection which messages it is certain to reject, if any
 * @param withholdsFlagged whether it writes no message that arrives with an unchecked error
 * @param withholdsSome for an output that does not withhold all of those, which of them it is certain to
 * @param checksErrors whether it may refuse a message because the config tells it to look at the error
 */
record OutputRoute(
        Stage stage,
        @Nullable RejectionTest rejection,
        boolean withholdsFlagged,
        @Nullable RejectionTest withholdsSome,
        boolean checksErrors) {
    OutputRoute(Stage stage, @Nullable RejectionTest rejection, boolean withholdsFlagged, boolean checksErrors) {
        this(stage, rejection, withholdsFlagged, null, checksErrors);
    }

    /** The plan of an output that wraps others. */
    @FunctionalInterface
    interface Wrapper {
        OutputRoute wire(OutputBuilder outputs, ComponentScope scope);
    }

    static ComponentSpec declare(String name, String doc, Type<Wrapper> config) {
        return new ComponentSpec(ComponentKind.OUTPUT, name, doc, config.shape());
    }

    boolean rejects(List<Message> batch, int index) {
        return rejection != null && rejection.rejects(batch, index);
    }

    /** For a message that has an unchecked error. */
    boolean withholds(List<Message> batch, int index) {
        return withholdsFlagged || (withholdsSome != null && withholdsSome.rejects(batch, index));
    }

    OutputRoute withholding(RejectionTest some) {
        return new OutputRoute(stage, rejection, withholdsFlagged, some, checksErrors);
    }

    OutputRoute through(UnaryOperator<Stage> wrapper) {
        return new OutputRoute(wrapper.apply(stage), rejection, withholdsFlagged, withholdsSome, checksErrors);
    }

    OutputRoute rejecting(@Nullable RejectionTest other) {
        return new OutputRoute(stage, other, withholdsFlagged, withholdsSome, checksErrors);
    }

    /** For messages that only come here once the config has looked at their errors. */
    OutputRoute afterErrorCheck() {
        Stage checked = keyed -> stage.accept(keyed.withMessages(Message.withErrorsChecked(keyed.messages())));
        return new OutputRoute(checked, rejection, false, true);
    }

    /** A stage that chooses among these routes, or sends to all of them. */
    static OutputRoute over(List<OutputRoute> routes, Stage stage, @Nullable RejectionTest rejection) {
        return new OutputRoute(
                stage,
                rejection,
                routes.stream().allMatch(OutputRoute::withholdsFlagged),
                routes.stream().anyMatch(OutputRoute::checksErrors));
    }
}
