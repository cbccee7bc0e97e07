package dev.weir.broker.access.sasl;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Checks who clients are. One thread does the hashing, so that a flood of guesses takes one core at most. */
public final class SaslAuthenticator implements AutoCloseable {
    private final Catalog catalog;
    private final boolean enabled;

    /** A connection has one step waiting at a time, which bounds the queue. */
    private final ThreadPoolExecutor hashing = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("weir-login", true),
            new ThreadPoolExecutor.DiscardPolicy());

    public SaslAuthenticator(Catalog catalog, boolean enabled) {
        this.catalog = catalog;
        this.enabled = enabled;
    }

    public List<ApiHandler<?>> handlers() {
        return List.of(new SaslHandshakeHandler(catalog, enabled), new SaslAuthenticateHandler(hashing));
    }

    /** Blocks. */
    public boolean isPasswordOf(String user, String password) {
        return PasswordHashes.matches(catalog.access().users(), user, password);
    }

    @Override
    public void close() {
        hashing.shutdownNow();
    }
}
