package dev.weir.cluster.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.lag.LagReport;
import dev.weir.lag.json.LagJson;
import dev.weir.lag.json.LagJsonReader;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.LaneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each node works out the lag in the partitions that it leads, and any node can put the parts together. */
public record ClusterLagReports(LagMonitor own, Catalog catalog, LeaderClient leaders) {
    private static final long PATIENCE_MILLIS = 8000;

    public ClusterLagReports {
        leaders.network()
                .serve(
                        PeerCall.LAG_MARK,
                        (caller, request, responder) ->
                                responder.reply(FieldPayloads.write(out -> out.int64(own.mark()))));
        leaders.network()
                .serve(
                        PeerCall.LAG,
                        (caller, request, responder) ->
                                LeaderClient.whenAnswered(own.nextReport(), (report, reason) -> {
                                    if (report == null) {
                                        responder.refuse(reason);
                                    } else {
                                        responder.reply(PeerPayload.of(
                                                LagJson.of(ledPartOf(report)).getBytes(UTF_8)));
                                    }
                                }));
    }

    private static LagReport ledPartOf(LagReport report) {
        return new LagReport(
                report.rows().stream().filter(row -> row.endOffset() != null).toList(),
                report.production().stream()
                        .filter(part -> part.producedRecords() != null)
                        .toList(),
                report.problems());
    }

    /** This node's own report marks every partition that it does not lead, and the mark stays unless another has it. */
    public CompletableFuture<LagReport> next() {
        CompletableFuture<LagReport> merged = own.nextReport();
        for (int node : otherNodes()) {
            CompletableFuture<LagReport> part = leaders.network()
                    .call(node, PeerCall.LAG, PeerPayload.EMPTY, PATIENCE_MILLIS)
                    .thenApplyAsync(
                            answer -> LagJsonReader.read(UTF_8.decode(answer).toString()), leaders.blocking())
                    .exceptionally(failure -> new LagReport(
                            List.of(), List.of(), List.of("Node " + node + " did not report on its partitions")));
            merged = merged.thenCombineAsync(part, ClusterLagReports::merge, leaders.blocking());
        }
        return merged;
    }

    /** Changes when the mark of any node does, and fails if one does not answer. */
    public CompletableFuture<Long> mark() {
        CompletableFuture<Long> sum = CompletableFuture.completedFuture(own.mark());
        for (int node : otherNodes()) {
            sum = sum.thenCombine(
                    leaders.network().call(node, PeerCall.LAG_MARK, PeerPayload.EMPTY, PATIENCE_MILLIS),
                    (marks, answer) -> marks + FieldPayloads.read(answer).int64());
        }
        return sum;
    }

    private List<Integer> otherNodes() {
        ClusterView view = leaders.view().get();
        return view.live().stream()
                .map(NodeReport::node)
                .filter(node -> node != leaders.network().self() && view.serves(node))
                .toList();
    }

    static LagReport merge(LagReport first, LagReport second) {
        return new LagReport(
                union(first.rows(), second.rows(), row -> List.of(row.group(), row.topic(), row.partition())),
                union(first.production(), second.production(), part -> List.of(part.topic(), part.partition())),
                Stream.concat(first.problems().stream(), second.problems().stream())
                        .distinct()
                        .toList());
    }

    private static <T> List<T> union(List<T> first, List<T> overriding, Function<T, List<?>> key) {
        Map<List<?>, T> byKey = new HashMap<>();
        Stream.concat(first.stream(), overriding.stream()).forEach(item -> byKey.put(key.apply(item), item));
        return List.copyOf(byKey.values());
    }

    /** A group's series are its coordinator's, and a topic's are those of its first partition's leader. */
    public LagReport shareOf(LagReport whole) {
        ClusterView view = leaders.view().get();
        Map<String, Boolean> groups = new HashMap<>();
        return new LagReport(
                whole.rows().stream()
                        .filter(row -> groups.computeIfAbsent(
                                row.group(),
                                group -> owns(view, view.layout().laneOfSlot().get(CoordinatorSlots.of(group)))))
                        .toList(),
                whole.production().stream()
                        .filter(part -> {
                            Topic topic = catalog.topic(part.topic());
                            return topic != null && owns(view, topic.lanes().get(0));
                        })
                        .toList(),
                whole.problems());
    }

    private boolean owns(ClusterView view, LaneId lane) {
        LaneView where = view.lane(lane);
        return (where.hasLeader() ? where : view.lane(LaneId.METADATA)).leader()
                == leaders.network().self();
    }
}
