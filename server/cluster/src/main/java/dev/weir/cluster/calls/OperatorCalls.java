package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.host.ClusterOperations;
import dev.weir.broker.stored.FieldReader;
import dev.weir.channel.ChannelCall;
import dev.weir.channel.ClusterState;
import dev.weir.channel.RecoveryPreview;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.placement.RebalancePlan;
import dev.weir.cluster.view.ClusterHealth;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.RecoveryOrder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/**
 * Serves the calls of the admin channel that are about the cluster. Changes go to the metadata's leader.
 *
 * @param recovery answers the text of a {@link RecoveryOrder}, which needs no such leader
 */
public record OperatorCalls(
        LeaderClient leaders,
        Catalog catalog,
        Function<String, CompletableFuture<Map<String, String>>> recovery,
        Supplier<CompletableFuture<List<RebalancePlan.Move>>> rebalancePlans)
        implements ClusterOperations {
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    /** The answer to a change is why it was refused, or empty. */
    public void submit(String name, String argument, Consumer<ApiError> done) {
        PeerPayload request = FieldPayloads.write(out -> out.string(name).string(argument));
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.CHANGE_CLUSTER, request, PATIENCE), (answer, reason) -> {
                    if (answer == null) {
                        done.accept(new ApiError(
                                Errors.REQUEST_TIMED_OUT, "The metadata's leader did not answer: " + reason));
                    } else {
                        FieldReader in = FieldPayloads.read(answer);
                        done.accept(new ApiError(in.int16(), in.nullableString()));
                    }
                });
    }

    public static PeerPayload answerOf(ApiError error) {
        return FieldPayloads.write(out -> out.int16(error.error().code()).nullableString(error.message()));
    }

    @Override
    public ClusterState status() {
        return new ClusterHealth(leaders.view().get(), catalog).status();
    }

    @Override
    public CompletableFuture<?> change(String change, String argument) {
        CompletableFuture<ApiError> answer = new CompletableFuture<>();
        submit(change, argument, answer::complete);
        return answer.thenAccept(error -> {
            if (error.isFailure()) {
                throw error.exception();
            }
        });
    }

    @Override
    public CompletableFuture<ChannelCall.RebalanceMoves> planRebalance() {
        return rebalancePlans.get().handle((moves, failure) -> {
            if (failure != null) {
                throw new InvalidRequestException(
                        String.valueOf(Errors.maybeUnwrapException(failure).getMessage()));
            }
            return new ChannelCall.RebalanceMoves(moves.stream()
                    .map(move -> new ChannelCall.PartitionMove(
                            move.topic().name(),
                            move.index(),
                            move.from().nodes(),
                            move.to().nodes(),
                            move.load().sizeBytes(),
                            move.load().bytesPerSecond()))
                    .toList());
        });
    }

    @Override
    public CompletableFuture<RecoveryPreview> recover(RecoveryOrder order) {
        return recovery.apply(order.toString()).thenApply(entries -> {
            if (entries.containsKey(RecoveryOrder.REFUSAL)) {
                throw new InvalidRequestException(entries.get(RecoveryOrder.REFUSAL));
            }
            return RecoveryPreview.ofEntries(entries);
        });
    }
}
