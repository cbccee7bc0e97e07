package dev.weir.oauth;

import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Asks a provider only when a client logs in, and rides out its failures for as long as the last token lives. */
final class ReusedTokens implements TokenSource {
    /** A client never learns that a broker has refused its token, so even one with a long life is soon replaced. */
    private static final Duration MAX_REUSE = Duration.ofMinutes(5);

    /** So that the connections of a client share one answer, be it a failure or a token of unknown life. */
    private static final Duration MIN_REUSE = Duration.ofSeconds(1);

    interface Grants {
        TokenEndpoint.Grant request() throws IOException;
    }

    private final Grants provider;
    private final LongSupplier nanoTime;
    private String token = "";
    private @Nullable IOException failure;
    private long askAgainAtNanos;
    private long expiresAtNanos;

    ReusedTokens(Grants provider, LongSupplier nanoTime) {
        this.provider = provider;
        this.nanoTime = nanoTime;
        askAgainAtNanos = nanoTime.getAsLong();
        expiresAtNanos = askAgainAtNanos;
    }

    @Override
    public synchronized String token() throws IOException {
        if (nanoTime.getAsLong() - askAgainAtNanos >= 0) {
            renew();
        }
        if (failure != null && nanoTime.getAsLong() - expiresAtNanos >= 0) {
            throw new IOException(failure.getMessage());
        }
        return token;
    }

    private void renew() {
        long askedAtNanos = nanoTime.getAsLong();
        long reuseNanos = 0;
        try {
            TokenEndpoint.Grant grant = provider.request();
            token = grant.token();
            failure = null;
            expiresAtNanos = askedAtNanos + grant.lifetime().toNanos();
            // Clients re-authenticate after 85% of a session at the earliest, and should get a new token then.
            reuseNanos = Math.min(grant.lifetime().toNanos() / 4 * 3, MAX_REUSE.toNanos());
        } catch (IOException refused) {
            failure = refused;
        }
        long tookNanos = nanoTime.getAsLong() - askedAtNanos;
        askAgainAtNanos = askedAtNanos + Math.max(reuseNanos, tookNanos + MIN_REUSE.toNanos());
    }
}
