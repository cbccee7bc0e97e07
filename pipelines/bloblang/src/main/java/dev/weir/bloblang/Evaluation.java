package dev.weir.bloblang;

import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.MessageBatch;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The border between the caller's messages and exceptions and the internal ones. */
final class Evaluation implements MessageBatch {
    private final List<? extends MessageView> messages;
    private final Map<String, String> environment;

    private Evaluation(List<? extends MessageView> messages, Map<String, String> environment) {
        this.messages = messages;
        this.environment = environment;
    }

    /** What a program looks at besides its own message's content and metadata. */
    record Reads(boolean errors, boolean batch) {
        static Reads of(Set<String> calls) {
            return new Reads(
                    calls.stream().anyMatch(name -> name.startsWith("error")),
                    Stream.of("batch_index", "batch_size", "from", "from_all").anyMatch(calls::contains));
        }
    }

    static EvaluationFrame frame(
            List<? extends MessageView> messages,
            int index,
            int slots,
            boolean mutating,
            Map<String, String> environment) {
        return EvaluationFrame.of(new Evaluation(messages, environment), index, slots, mutating);
    }

    @SuppressWarnings("try")
    static @Nullable Object run(Expr expr, EvaluationFrame frame) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            return expr.eval(frame, SpecialValue.DOCUMENT);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        } catch (StackOverflowError e) {
            // The limits on depth multiply, and the caller chooses the size of the stack.
            throw BloblangException.of(new EvaluationFailure("the mapping or its data is nested too deeply"));
        }
    }

    @Override
    public int size() {
        return messages.size();
    }

    @Override
    public byte[] bytes(int index) {
        return message(index).bytes();
    }

    @Override
    public @Nullable Object structured(int index) {
        try {
            return message(index).structured();
        } catch (BloblangException e) {
            String reason = "unable to reference message as structured: " + e.reason();
            throw e.isTooLarge() ? EvaluationFailure.tooLarge(reason) : new EvaluationFailure(reason);
        }
    }

    @Override
    public Map<String, Object> metadata(int index) {
        return message(index).metadata();
    }

    @Override
    public @Nullable String error(int index) {
        return message(index).error();
    }

    @Override
    public Map<String, String> errorSource(int index) {
        return message(index).errorSource();
    }

    @Override
    public @Nullable String environmentVariable(String name) {
        return environment.get(name);
    }

    private MessageView message(int index) {
        return index >= 0 && index < messages.size() ? messages.get(index) : MessageView.of(new byte[0]);
    }
}
