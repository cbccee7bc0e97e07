package dev.weir.bloblang.value;

/** Bounds that turn a runaway mapping into an error. */
public final class MappingLimits {
    public static final int MAX_DEPTH = 1_000;
    public static final int MAX_RANGE = 1_000_000;
    public static final int MAX_TEXT_LENGTH = 64 << 20;

    /** For an array that is put together from others, and for all the ranges of one run. */
    public static final int MAX_ELEMENTS = 4_000_000;

    /**
     * A small value that holds one part many times over can be written out without end. An archived batch may rightly be
     * large, so this grows with the heap, and leaves room for the buffer to double.
     */
    static final long MAX_JSON_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 5);

    private MappingLimits() {}

    public static void checkElements(long count) {
        if (count > MAX_ELEMENTS) {
            throw EvaluationFailure.fatal("the mapping makes more than " + MAX_ELEMENTS + " elements");
        }
        MemoryBudget.current().require((double) Weights.ELEMENT * count);
    }

    public static void checkTextLength(double length) {
        if (length > MAX_TEXT_LENGTH) {
            throw new EvaluationFailure("the result would be longer than " + MAX_TEXT_LENGTH + " characters");
        }
        MemoryBudget.current().require(length);
    }
}
