package dev.weir.bloblang;

import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.syntax.Footprint;
import dev.weir.bloblang.syntax.MappingParser;
import dev.weir.bloblang.syntax.SyntaxError;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled mapping, or a lone query, which stands for {@code root = query}. It runs on the message at an index of a
 * batch, and throws {@link BloblangException} when it fails. An index outside the batch reads as an empty message.
 */
public final class Mapping {
    private final String source;
    private final MappingBody program;
    private final Evaluation.Reads reads;
    private final Footprint footprint;
    private final Map<String, String> environment;

    private Mapping(
            String source,
            MappingBody program,
            Evaluation.Reads reads,
            Footprint footprint,
            Map<String, String> environment) {
        this.footprint = footprint;
        this.reads = reads;
        this.environment = environment;
        this.source = source;
        this.program = program;
    }

    /** Imports are relative to the working directory. */
    public static Mapping compile(String source) {
        return compile(source, Path.of(""));
    }

    /** Throws {@link BloblangException} with the line and column of the first mistake */
    public static Mapping compile(String source, Path importDirectory) {
        return compile(source, importDirectory, Set.of());
    }

    /** Without a directory it imports nothing. */
    @SuppressWarnings("try") // Constants are worked out while compiling.
    static Mapping compile(String source, @Nullable Path importDirectory, Set<String> barred) {
        Set<String> calls = new HashSet<>();
        try (MemoryBudget budget = MemoryBudget.open()) {
            Footprint footprint = new Footprint(calls, barred);
            MappingBody program = MappingParser.parse(source, importDirectory, footprint);
            return new Mapping(source, program, Evaluation.Reads.of(calls), footprint, System.getenv());
        } catch (SyntaxError error) {
            throw BloblangException.of(error);
        }
    }

    /** The same mapping, whose {@code env()} reads these variables in place of the process's own. */
    public Mapping withEnvironment(Map<String, String> variables) {
        return new Mapping(source, program, reads, footprint, variables);
    }

    /** Whether it calls {@code errored()} or {@code error()} anywhere. */
    public boolean readsErrors() {
        return reads.errors();
    }

    /** Whether it calls {@code batch_index()}, {@code batch_size()}, {@code from()} or {@code from_all()} anywhere. */
    public boolean readsBatch() {
        return reads.batch();
    }

    /** Whether it reads a field or metadata that the other assigns, as far as their texts show. */
    public boolean dependsOn(Mapping other) {
        return footprint.readsWhatIsAssignedBy(other.footprint);
    }

    /** Builds a new document, as the {@code mapping} processor does. */
    public MappingResult map(List<? extends MessageView> batch, int index) {
        return run(Evaluation.frame(batch, index, program.slots(), false, environment));
    }

    /** Starts from the message's document, as the {@code mutation} processor does. Queries see earlier assignments. */
    public MappingResult mutate(List<? extends MessageView> batch, int index) {
        return run(Evaluation.frame(batch, index, program.slots(), true, environment));
    }

    /** Reads from the batch, but starts from the document and metadata of another message, as a branch's result does. */
    public MappingResult mapOnto(MessageView target, List<? extends MessageView> batch, int index) {
        EvaluationFrame frame = Evaluation.frame(batch, index, program.slots(), false, environment);
        return run(frame.writingTo(Evaluation.frame(List.of(target), 0, 0, true, environment)));
    }

    /** The value of {@code root}; null if it was deleted or never assigned. */
    public @Nullable Object query(List<? extends MessageView> batch, int index) {
        Object value = Evaluation.run(program, Evaluation.frame(batch, index, program.slots(), false, environment));
        return value instanceof SpecialValue ? null : value;
    }

    /** Runs a query that must give a boolean. */
    public boolean check(List<? extends MessageView> batch, int index) {
        Object value = query(batch, index);
        if (value instanceof Boolean passed) {
            return passed;
        }
        throw BloblangException.of(Values.expected("bool", value));
    }

    /** Runs a query that must give a timestamp, a string in RFC 3339, or seconds since 1970. */
    public Instant timestamp(List<? extends MessageView> batch, int index) {
        try {
            return Timestamps.of(query(batch, index)).toInstant();
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    private MappingResult run(EvaluationFrame frame) {
        Object root = Evaluation.run(program, frame);
        return new MappingResult(root, frame.metadata().current());
    }

    @Override
    public String toString() {
        return source;
    }
}
