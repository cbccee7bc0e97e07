package dev.weir.broker.lag;

import dev.weir.lag.LagReport;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one report at a time, so that many callers take the memory of one. Those who ask meanwhile share the next. */
public final class SharedReports implements Supplier<CompletableFuture<LagReport>> {
    private final Supplier<CompletableFuture<LagReport>> source;
    private @Nullable CompletableFuture<LagReport> wanted;
    private boolean busy;

    public SharedReports(Supplier<CompletableFuture<LagReport>> source) {
        this.source = source;
    }

    @Override
    public CompletableFuture<LagReport> get() {
        CompletableFuture<LagReport> answer;
        synchronized (this) {
            wanted = wanted == null ? new CompletableFuture<>() : wanted;
            answer = wanted.copy();
            if (busy) {
                return answer;
            }
            busy = true;
        }
        startNext();
        return answer;
    }

    private void startNext() {
        CompletableFuture<LagReport> next = takeNextRequest();
        if (next != null) {
            var unused = CompletableFuture.completedFuture(source)
                    .thenCompose(Supplier::get)
                    .whenComplete((report, failure) -> {
                        if (failure == null) {
                            next.complete(report);
                        } else {
                            next.completeExceptionally(failure);
                        }
                        startNext();
                    });
        }
    }

    private synchronized @Nullable CompletableFuture<LagReport> takeNextRequest() {
        CompletableFuture<LagReport> taken = wanted;
        wanted = null;
        busy = taken != null;
        return taken;
    }
}
