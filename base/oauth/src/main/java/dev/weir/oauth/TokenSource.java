package dev.weir.oauth;

import java.io.IOException;

/** Gives the token for each login of a Kafka client. The clients' network threads call it, several at once. */
public interface TokenSource {
    /** A failure's message is shown to the user, so it holds no secret. */
    String token() throws IOException;

    /** Sources of the same token are equal. */
    static TokenSource of(String token) {
        record Fixed(String token) implements TokenSource {
            @Override
            public String toString() {
                return "a token";
            }
        }
        return new Fixed(token);
    }
}
