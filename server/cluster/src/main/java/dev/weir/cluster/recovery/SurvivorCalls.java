package dev.weir.cluster.recovery;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.transaction.state.TransactionRecovery;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The calls that a recovery makes to each running node, at both ends. */
final class SurvivorCalls {
    private static final long SURVEY_MILLIS = 3000;

    /** Opening a lane reads its journal. */
    static final long FORCE_MILLIS = TimeUnit.MINUTES.toMillis(5);

    private final PeerNetwork network;

    SurvivorCalls(PeerNetwork network, Survivor self, LostDirectories lost, Executor blocking) {
        this.network = network;
        network.serve(
                PeerCall.SURVEY,
                (caller, request, responder) ->
                        answer(self.survey().thenApply(survey -> FieldPayloads.write(survey::writeTo)), responder));
        network.serve(PeerCall.BAR_DIRECTORIES, (caller, request, responder) -> {
            Map<Integer, Long> nodes =
                    FieldPayloads.mapOf(FieldPayloads.read(request).list(in -> Map.entry(in.int32(), in.int64())));
            blocking.execute(() -> bar(nodes, lost, responder));
        });
        network.serve(PeerCall.FORCE_LANE, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            CompletableFuture<?> forced = self.force(
                    new LaneId(in.int32()),
                    in.int32(),
                    in.bool(),
                    in.bool() ? TransactionRecovery::forgetProducers : null);
            answer(forced.thenApply(done -> PeerPayload.EMPTY), responder);
        });
    }

    private void bar(Map<Integer, Long> nodes, LostDirectories lost, CallHandler.Responder responder) {
        try {
            if (nodes.keySet().stream().anyMatch(network::isConnected)) {
                responder.refuse("a lost node has come back");
            } else {
                lost.addAll(nodes.values());
                responder.reply(PeerPayload.EMPTY);
            }
        } catch (IOException failure) {
            responder.refuse(String.valueOf(failure.getMessage()));
        }
    }

    static void answer(CompletableFuture<PeerPayload> result, CallHandler.Responder responder) {
        LeaderClient.whenAnswered(result, (payload, reason) -> {
            if (payload == null) {
                responder.refuse(reason);
            } else {
                responder.reply(payload);
            }
        });
    }

    /** What the nodes have answered by rising id, and why the others have not. */
    record Census(List<NodeSurvey> answers, Map<Integer, String> silences) {}

    /** It never fails. */
    CompletableFuture<Census> surveyAll() {
        Map<Integer, NodeSurvey> answers = new ConcurrentSkipListMap<>();
        Map<Integer, String> silences = new ConcurrentHashMap<>();
        Stream<CompletableFuture<?>> calls = Stream.concat(network.peers().stream(), Stream.of(network.self()))
                .map(node -> network.call(node, PeerCall.SURVEY, PeerPayload.EMPTY, SURVEY_MILLIS)
                        .handle((body, failure) -> body == null
                                ? silences.put(node, String.valueOf(failure.getMessage()))
                                : answers.put(node, NodeSurvey.readFrom(FieldPayloads.read(body)))));
        return all(calls).thenApply(done -> new Census(List.copyOf(answers.values()), silences));
    }

    /** Completes once no survivor will talk to a lost node again. */
    CompletableFuture<?> barLostNodes(RecoveryPlan plan) {
        PeerPayload request = FieldPayloads.write(out -> out.list(
                plan.lost().entrySet(), (to, node) -> to.int32(node.getKey()).int64(node.getValue())));
        return all(
                plan.survivors().stream().map(survivor -> order(survivor.node(), PeerCall.BAR_DIRECTORIES, request)));
    }

    CompletableFuture<?> force(List<RecoveryPlan.Step> steps) {
        return all(steps.stream()
                .map(step -> order(
                        step.node(),
                        PeerCall.FORCE_LANE,
                        FieldPayloads.write(out -> out.int32(step.lane().id().number())
                                .int32(step.term())
                                .bool(step.copy() == null)
                                .bool(step.lane().role() == LaneRecord.Role.COORDINATOR)))));
    }

    private CompletableFuture<?> order(int node, PeerCall call, PeerPayload request) {
        return network.call(node, call, request, FORCE_MILLIS).exceptionally(failure -> {
            throw RecoveryRefusal.of("node " + node + " has not done its part: " + failure.getMessage());
        });
    }

    private static CompletableFuture<?> all(Stream<CompletableFuture<?>> calls) {
        return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
    }
}
