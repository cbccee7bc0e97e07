package dev.weir.cluster.calls;

import static java.util.Objects.requireNonNull;

import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerCallback;
import dev.weir.cluster.peer.PeerException;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls whichever node leads a lane.
 *
 * @param view gives the latest
 */
public record LeaderClient(PeerNetwork network, Supplier<ClusterView> view, Executor blocking) {
    private static final long RETRY_MILLIS = 50;
    private static final long ANSWER_MILLIS = 25_000;

    /** Tries again for as long as nothing has been done, within the patience. Fails with a {@link PeerException}. */
    public CompletableFuture<ByteBuffer> call(LaneId lane, PeerCall call, PeerPayload body, Duration patience) {
        CompletableFuture<ByteBuffer> result = new CompletableFuture<>();
        long deadline = network.nowNanos() + patience.toNanos();
        new PeerCallback() {
            void attempt() {
                ClusterView.Leader leader = view.get().leader(lane);
                if (leader == null) {
                    failed(PeerException.notDone(lane + " has no leader"));
                } else {
                    network.call(leader.node(), call, body, ANSWER_MILLIS, this);
                }
            }

            @Override
            public void answered(ByteBuffer answer) {
                result.complete(answer);
            }

            @Override
            public void failed(PeerException failure) {
                if (failure.mayHaveActed() || network.nowNanos() - deadline >= 0) {
                    result.completeExceptionally(failure);
                } else {
                    network.unlessDoneWithin(RETRY_MILLIS, result, this::attempt);
                }
            }
        }.attempt();
        return result;
    }

    /** The action gets the answer, or null and the reason why there is none. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static <T> void whenAnswered(CompletableFuture<T> call, BiConsumer<@Nullable T, String> action) {
        call.whenComplete((answer, failure) -> action.accept(
                answer,
                failure == null
                        ? ""
                        : String.valueOf(
                                (failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure)
                                        .getMessage())));
    }
}
