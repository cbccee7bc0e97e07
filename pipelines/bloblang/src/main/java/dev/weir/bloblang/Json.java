package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.DocumentDraft;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between values and bytes as Benthos does. Each method throws {@link BloblangException} if it cannot. */
public final class Json {
    private Json() {}

    /** Reads exactly one document. Each number keeps its digits, which its {@code toString()} gives. */
    @SuppressWarnings("try") // The reader finds the budget through its thread.
    public static @Nullable Object parse(byte[] json) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            return JsonReader.read(json, true);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Reads any number of documents that follow one another. */
    @SuppressWarnings("try")
    public static List<@Nullable Object> parseAll(byte[] json) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            return JsonReader.readAll(json);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Compact JSON with sorted keys. */
    public static byte[] write(@Nullable Object value) {
        try {
            return JsonWriter.compact(value);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** A value as message content: strings, bytes and timestamps raw, the rest as JSON. */
    public static byte[] toBytes(@Nullable Object value) {
        try {
            return isFloat(value) ? write(value) : Values.toBytes(value);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /**
     * As {@link #toBytes}, but as text, such as for a header. Nothing is lost: a byte that is not UTF-8 becomes a lone
     * surrogate, which {@link #toBytes} turns back into that byte, and {@link String#getBytes} does not.
     */
    public static String toText(@Nullable Object value) {
        try {
            return isFloat(value) ? new String(write(value), UTF_8) : Values.toText(value);
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** What is at a dotted path, or null. */
    @SuppressWarnings("try")
    public static @Nullable Object get(@Nullable Object document, String path) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            return FieldPath.parse(path).get(document);
        }
    }

    /** A copy of the document that has the value at a dotted path. */
    @SuppressWarnings("try")
    public static @Nullable Object with(@Nullable Object document, String path, @Nullable Object value) {
        try (MemoryBudget budget = MemoryBudget.open()) {
            DocumentDraft draft = new DocumentDraft(document);
            draft.set(FieldPath.parse(path), value);
            return draft.snapshot();
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Roughly how many bytes of heap a value takes. It visits each part, and stops counting at the size of the heap. */
    public static long weight(@Nullable Object value) {
        return Weights.deep(value, Runtime.getRuntime().maxMemory());
    }

    /** JSON writes a million in full, where a mapping's {@code string()} gives 1e+06. */
    private static boolean isFloat(@Nullable Object value) {
        return value instanceof Double number && Double.isFinite(number);
    }
}
