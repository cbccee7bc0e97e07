package dev.weir.bloblang;

import dev.weir.bloblang.runtime.Template;
import dev.weir.bloblang.syntax.SyntaxError;
import dev.weir.bloblang.syntax.TemplateParser;
import dev.weir.bloblang.value.MemoryBudget;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiled text in which each {@code ${! query }} is replaced per message. {@code ${{!x}}} gives {@code ${!x}}. */
public final class Interpolation {
    private final String source;
    private final Template template;
    private final @Nullable String constant;
    private final Evaluation.Reads reads;
    private final Map<String, String> environment;

    private Interpolation(String source, Template template, Evaluation.Reads reads, Map<String, String> environment) {
        this.reads = reads;
        this.environment = environment;
        this.source = source;
        this.template = template;
        this.constant = template.constant();
    }

    /** Throws {@link BloblangException} with the line and column of the first mistake */
    @SuppressWarnings("try") // Constants are worked out while compiling.
    public static Interpolation compile(String source) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            Set<String> calls = new HashSet<>();
            Template template = TemplateParser.parse(source, calls);
            return new Interpolation(source, template, Evaluation.Reads.of(calls), System.getenv());
        } catch (SyntaxError error) {
            throw BloblangException.of(error);
        }
    }

    /** The same text, whose {@code env()} reads these variables in place of the process's own. */
    public Interpolation withEnvironment(Map<String, String> variables) {
        return new Interpolation(source, template, reads, variables);
    }

    /** Whether it calls {@code errored()} or {@code error()} anywhere. */
    public boolean readsErrors() {
        return reads.errors();
    }

    /** Whether it calls {@code batch_index()}, {@code batch_size()}, {@code from()} or {@code from_all()} anywhere. */
    public boolean readsBatch() {
        return reads.batch();
    }

    /** The text, if it is the same for every message. */
    public Optional<String> constant() {
        return Optional.ofNullable(constant);
    }

    /** Throws {@link BloblangException} if a query fails */
    public String text(List<? extends MessageView> batch, int index) {
        return constant != null ? constant : Json.toText(evaluate(batch, index));
    }

    /** As {@link #text}, but binary values pass through unharmed. The array may be shared. */
    public byte[] bytes(List<? extends MessageView> batch, int index) {
        return Json.toBytes(constant != null ? constant : evaluate(batch, index));
    }

    private @Nullable Object evaluate(List<? extends MessageView> batch, int index) {
        return Evaluation.run(template, Evaluation.frame(batch, index, template.slots(), false, environment));
    }

    @Override
    public String toString() {
        return source;
    }
}
