package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.FieldPath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a mapping, with its maps and imports, calls, reads and assigns, as far as its text shows. The parser fills it in. */
public final class Footprint {
    private static final String DOCUMENT = "root";
    private static final String METADATA = "meta";

    private final Set<String> calls;
    private final Set<String> barred;
    private final Set<List<String>> reads = new HashSet<>();
    /** Those that a query goes on to look into, in a way that is not followed. */
    private final Set<List<String>> entered = new HashSet<>();

    private final Set<List<String>> assigned = new HashSet<>();

    /** It adds the names of the functions and methods to {@code calls}, and refuses those that are barred before they are compiled. */
    public Footprint(Set<String> calls, Set<String> barred) {
        this.calls = calls;
        this.barred = barred;
    }

    /** As in Benthos, reading an object as a whole does not count as reading the fields that the other adds to it. */
    public boolean readsWhatIsAssignedBy(Footprint other) {
        return other.assigned.stream()
                .anyMatch(target -> reads.stream().anyMatch(read -> startsWith(read, target))
                        || entered.stream().anyMatch(read -> startsWith(target, read)));
    }

    private static boolean startsWith(List<String> path, List<String> start) {
        return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
    }

    void noteCall(String name) {
        if (barred.contains(name)) {
            throw new EvaluationFailure(name + "() cannot be called here");
        }
        calls.add(name);
    }

    /** For the functions that read what their first argument names. */
    void noteArgument(String function, Expr argument) {
        if (argument instanceof Expr.Constant constant && constant.value() instanceof String name) {
            switch (function) {
                case "json" -> reads.add(placeOf(FieldPath.parse(name)));
                case "meta", "metadata" -> noteMetadataRead(name);
                default -> {}
            }
        }
    }

    void noteRead(Expr query) {
        if (query instanceof Expr.ContextField field) {
            reads.add(placeOf(field.path()));
        }
    }

    void noteEntered(Expr query) {
        noteRead(query);
        if (query instanceof Expr.ContextField field && field.path().length() > 0) {
            entered.add(placeOf(field.path()));
        }
    }

    void noteMetadataRead(String key) {
        reads.add(List.of(METADATA, key));
    }

    void noteAssigned(FieldPath path) {
        assigned.add(placeOf(path));
    }

    /** Null for all of it. */
    void noteMetadataAssigned(@Nullable String key) {
        assigned.add(key == null ? List.of(METADATA) : List.of(METADATA, key));
    }

    private static List<String> placeOf(FieldPath path) {
        return Stream.concat(
                        Stream.of(DOCUMENT), IntStream.range(0, path.length()).mapToObj(path::segment))
                .toList();
    }
}
