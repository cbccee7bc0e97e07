package dev.weir.broker.access.oidc;

import static java.util.Objects.requireNonNullElse;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jose4j.jwk.JsonWebKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The provider's keys as last fetched. They are fetched at intervals and on request, but never twice within a second, so
 * strangers cannot make a node flood its provider. Safe to use from any thread.
 */
final class ProviderKeys implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
    private static final long PAUSE_MILLIS = 1000;

    private final JwksClient provider;
    private final ScheduledThreadPoolExecutor fetcher = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("weir-oidc", true), new ThreadPoolExecutor.DiscardPolicy());
    private volatile List<JsonWebKey> keys = List.of();

    /** The fetch that has been asked for and has not begun. */
    private @Nullable CompletableFuture<Boolean> next;

    private boolean fetchingOrPausing;

    /** Only the fetcher's thread uses it. */
    private String lastLogged = "";

    ProviderKeys(JwksClient provider) {
        this.provider = provider;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A fetch logs its own failure, and the task ends with the fetcher.
    void refreshEvery(long millis) {
        fetcher.scheduleWithFixedDelay(this::refresh, 0, millis, TimeUnit.MILLISECONDS);
    }

    List<JsonWebKey> current() {
        return keys;
    }

    /** Tells whether a fetch succeeded that began after this call. One that is under way may have missed a new key. */
    synchronized CompletableFuture<Boolean> refresh() {
        if (next == null) {
            next = new CompletableFuture<>();
        }
        if (!fetchingOrPausing) {
            fetchingOrPausing = true;
            fetcher.execute(this::fetchIfAsked);
        }
        return next;
    }

    private synchronized @Nullable CompletableFuture<Boolean> takeNext() {
        CompletableFuture<Boolean> asked = next;
        next = null;
        fetchingOrPausing = asked != null;
        return asked;
    }

    private void fetchIfAsked() {
        CompletableFuture<Boolean> asked = takeNext();
        if (asked != null) {
            asked.complete(fetch());
            var unused = fetcher.schedule(this::fetchIfAsked, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private boolean fetch() {
        try {
            keys = provider.fetch();
            logChange(
                    "The OIDC provider's keys are "
                            + keys.stream().map(JsonWebKey::getKeyId).toList(),
                    LOG::info);
            return true;
        } catch (IOException | RuntimeException | StackOverflowError failure) {
            String effect = keys.isEmpty() ? "no token can log in" : "those fetched before stay in force";
            logChange(
                    "Cannot fetch the OIDC provider's keys, so " + effect + ": "
                            + requireNonNullElse(failure.getMessage(), failure),
                    LOG::warn);
            return false;
        }
    }

    private void logChange(String line, Consumer<String> log) {
        if (!line.equals(lastLogged)) {
            lastLogged = line;
            log.accept(line);
        }
    }

    @Override
    public void close() {
        fetcher.shutdownNow();
    }
}
