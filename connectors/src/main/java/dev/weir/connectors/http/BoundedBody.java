package dev.weir.connectors.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Gathers a response's body, and hangs up on one that is too large to hold. */
final class BoundedBody implements HttpResponse.BodySubscriber<byte[]> {
    private final HttpResponse.BodySubscriber<byte[]> whole = HttpResponse.BodySubscribers.ofByteArray();
    private final long maxBytes;
    private final boolean neededWhole;
    private Flow.@Nullable Subscription subscription;
    private long bytes;

    BoundedBody(long maxBytes, boolean neededWhole) {
        this.neededWhole = neededWhole;
        this.maxBytes = maxBytes;
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return whole.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        whole.onSubscribe(given);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        bytes += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
        if (bytes <= maxBytes) {
            whole.onNext(buffers);
            return;
        }
        if (neededWhole) {
            whole.onError(new IOException("its response is larger than pipeline.max_bytes, " + maxBytes + " bytes"));
        } else {
            whole.onComplete();
        }
        requireNonNull(subscription).cancel();
    }

    @Override
    public void onError(Throwable failure) {
        whole.onError(failure);
    }

    @Override
    public void onComplete() {
        whole.onComplete();
    }
}
