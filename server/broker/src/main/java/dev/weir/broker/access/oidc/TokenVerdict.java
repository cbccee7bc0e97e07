package dev.weir.broker.access.oidc;

/** What became of a token. No reason quotes the token, so each may be logged and shown to the client. */
public sealed interface TokenVerdict {
    /** From {@code expiresAtMillis} on, the same token would be refused. */
    record Accepted(String user, long expiresAtMillis) implements TokenVerdict {}

    record Refused(String reason) implements TokenVerdict {}

    /** The token may be good, so its client should try again. */
    record Undecided() implements TokenVerdict {
        public static final String REASON = "the token cannot be checked, since the provider's keys cannot be fetched";
    }
}
