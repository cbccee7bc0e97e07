package dev.weir.cluster.peer;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A call that needs no connection, and ends as one over a connection would. */
final class LocalCall implements CallHandler.Responder {
    private final CompletableFuture<ByteBuffer> outcome = new CompletableFuture<>();

    @SuppressWarnings("FutureReturnValueIgnored") // The answer hears of both ends.
    LocalCall(PeerNetwork network, Executor threads, long timeoutMillis, PeerCallback answer) {
        network.unlessDoneWithin(
                timeoutMillis,
                outcome,
                () -> outcome.completeExceptionally(PeerException.unanswered("this node did not finish in time")));
        outcome.whenCompleteAsync(
                (body, failure) -> {
                    if (failure == null) {
                        answer.answered(body);
                    } else {
                        answer.failed((PeerException) failure);
                    }
                },
                threads);
    }

    static ByteBuffer bytesOf(PeerPayload payload) {
        ByteBuffer bytes = ByteBuffer.allocate(payload.size());
        payload.writeTo(bytes);
        return bytes.clear();
    }

    @Override
    public void reply(PeerPayload answer) {
        outcome.complete(bytesOf(answer));
    }

    @Override
    public void refuse(String reason) {
        outcome.completeExceptionally(PeerException.notDone(reason));
    }
}
