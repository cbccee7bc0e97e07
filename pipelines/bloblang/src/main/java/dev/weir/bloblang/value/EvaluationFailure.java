package dev.weir.bloblang.value;

import org.jspecify.annotations.Nullable;

/** An error during evaluation. Mappings catch these routinely, so it has no stack trace. */
public final class EvaluationFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private String reason;
    private boolean attributed;
    private boolean fatal;
    private boolean tooLarge;
    private @Nullable SourcePosition position;

    public EvaluationFailure(String reason) {
        super(null, null, false, false);
        this.reason = reason;
    }

    /** With a reason that is passed on word for word. */
    public static EvaluationFailure verbatim(String reason) {
        EvaluationFailure failure = new EvaluationFailure(reason);
        failure.attributed = true;
        return failure;
    }

    /** One that a mapping cannot catch, since retrying runaway recursion at every level would never end. */
    public static EvaluationFailure fatal(String reason) {
        EvaluationFailure failure = verbatim(reason);
        failure.fatal = true;
        return failure;
    }

    /** For a lack of memory, which says nothing about whether the data is well formed. */
    public static EvaluationFailure tooLarge(String reason) {
        EvaluationFailure failure = new EvaluationFailure(reason);
        failure.tooLarge = true;
        return failure;
    }

    public boolean isTooLarge() {
        return tooLarge;
    }

    /** Names the innermost call that failed. */
    public EvaluationFailure in(String subject) {
        if (!attributed) {
            attributed = true;
            reason = subject + ": " + reason;
        }
        return this;
    }

    /** Records the innermost statement that failed. */
    public EvaluationFailure at(SourcePosition statement) {
        if (position == null) {
            position = statement;
        }
        return this;
    }

    public void rethrowIfFatal() {
        if (fatal) {
            throw this;
        }
    }

    public String reason() {
        return reason;
    }

    public @Nullable SourcePosition position() {
        return position;
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
