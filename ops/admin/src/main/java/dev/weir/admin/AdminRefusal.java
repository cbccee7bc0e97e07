package dev.weir.admin;

import static java.util.Objects.requireNonNull;

/** Why something cannot be done. The message is a sentence for the user. */
public final class AdminRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** It is wrong whatever the cluster holds. */
        MALFORMED,
        IMPOSSIBLE,
        FORBIDDEN,
        NOT_FOUND,
        /** It may work later, or with a new plan. */
        CONFLICT,
        UNREADABLE,
        UNAVAILABLE;

        public AdminRefusal because(String message) {
            return new AdminRefusal(this, message);
        }
    }

    private final Kind kind;

    private AdminRefusal(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
