package dev.weir.cluster.recovery;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.broker.transaction.state.TransactionRecovery;
import dev.weir.broker.transaction.state.TransactionRecovery.Begun;
import dev.weir.cluster.calls.ClusterMarkerSender;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the transactions that no coordinator will end, because a recovery has lost their markers or their beginnings. They
 * would hold readers back for ever. It is always safe: a coordinator stores a transaction before any write, and forgets it only
 * after every marker, so one that it does not know is an orphan or has ended, and then the marker does nothing.
 */
public final class OrphanTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(OrphanTransactions.class);
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final long RETRY_MILLIS = 1000;

    private final LeaderClient leaders;
    private final Catalog catalog;
    private final Map<LaneId, Check> checked = new ConcurrentHashMap<>();

    /** The versions change when a partition arrives or thaws, which may bring an orphan along. */
    private record Check(int term, long recoveries, long topicsVersion, long catalogVersion) {}

    /** The function gives the lanes that this node leads. */
    public OrphanTransactions(LeaderClient leaders, Catalog catalog, Function<LaneId, @Nullable Lane> led) {
        this.leaders = leaders;
        this.catalog = catalog;
        leaders.network().serve(PeerCall.UNFINISHED_TRANSACTIONS, (caller, request, responder) -> {
            Lane lane = led.apply(new LaneId(FieldPayloads.read(request).int32()));
            if (lane == null) {
                responder.refuse("the node does not lead the lane");
            } else {
                lane.loop().execute(() -> listUnfinished(lane, responder));
            }
        });
    }

    private static void listUnfinished(Lane lane, CallHandler.Responder responder) {
        if (lane.mayAnswer()) {
            responder.reply(FieldPayloads.write(out -> out.list(
                    TransactionRecovery.unfinishedIn(lane),
                    (to, begun) ->
                            to.int64(begun.producerId()).int64(begun.number().value()))));
        } else {
            responder.refuse("the node does not lead the lane");
        }
    }

    /** Checks a lane in each term, after each recovery and after each change to topics, and never in a cluster that has had none. For one thread. */
    public void check(Collection<Lane> led, ClusterView view) {
        List<LaneId> coordinators = view.layout().lanes().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.COORDINATOR)
                .map(LaneRecord::id)
                .toList();
        if (coordinators.stream().anyMatch(lane -> !view.lane(lane).hasLeader())) {
            return;
        }
        long recoveries = view.layout().lanes().stream()
                .mapToLong(lane -> Math.max(0, view.lane(lane.id()).epoch()) / RecoveryPlanner.TERMS_PER_RECOVERY)
                .sum();
        for (Lane lane : led) {
            var check = new Check(lane.leaderEpoch(), recoveries, lane.topicsVersion(), catalog.version());
            if (check.recoveries() > 0
                    && !lane.id().equals(LaneId.METADATA)
                    && !check.equals(checked.put(lane.id(), check))) {
                CompletableFuture<Boolean> done = CompletableFuture.supplyAsync(
                                () -> openIn(lane, coordinators.contains(lane.id())), lane.loop())
                        .thenCompose(open -> abortOrphans(lane.id(), open, coordinators))
                        .thenApply(unused -> true);
                LeaderClient.whenAnswered(done, (succeeded, reason) -> {
                    if (succeeded == null) {
                        leaders.network()
                                .unlessDoneWithin(
                                        RETRY_MILLIS,
                                        new CompletableFuture<>(),
                                        () -> checked.remove(lane.id(), check));
                    }
                });
            }
        }
    }

    /** The marker that would abort each open transaction, and where it would go. */
    private Map<TransactionMarker, TransactionParticipants> openIn(Lane lane, boolean holdsGroups) {
        Map<TransactionMarker, TransactionParticipants> open = new LinkedHashMap<>();
        Function<TransactionMarker, TransactionParticipants> none =
                unused -> new TransactionParticipants(new LinkedHashSet<>(), new LinkedHashSet<>());
        if (holdsGroups) {
            TransactionRecovery.forEachPendingOffset(
                    lane,
                    (group, begun) -> open.computeIfAbsent(
                                    abortOf(new ProducerIdentity(begun.producerId(), (short) 0), begun.number()), none)
                            .groups()
                            .add(group));
        }
        partitionsOf(lane)
                .forEach(partition -> partition.activeProducers().forEach(active -> {
                    TransactionNumber number = partition.openTransactionOf(active.producer());
                    if (number != null) {
                        open.computeIfAbsent(abortOf(active.producer(), number), none)
                                .partitions()
                                .add(partition.id());
                    }
                }));
        return open;
    }

    private Stream<PartitionLog> partitionsOf(Lane lane) {
        return catalog.topics().stream()
                .flatMap(topic -> IntStream.range(0, topic.lanes().size())
                        .filter(index -> topic.lanes().get(index).equals(lane.id()))
                        .boxed()
                        .flatMap(index -> Stream.ofNullable(lane.partition(new PartitionId(topic.id(), index)))));
    }

    private static TransactionMarker abortOf(ProducerIdentity producer, TransactionNumber number) {
        return new TransactionMarker(producer, number, TransactionDecision.ABORT, 0);
    }

    private CompletableFuture<?> abortOrphans(
            LaneId lane, Map<TransactionMarker, TransactionParticipants> open, List<LaneId> coordinators) {
        if (open.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        Set<Begun> unfinished = ConcurrentHashMap.newKeySet();
        CompletableFuture<?>[] answers = coordinators.stream()
                .map(coordinator -> leaders.call(
                                coordinator,
                                PeerCall.UNFINISHED_TRANSACTIONS,
                                FieldPayloads.write(out -> out.int32(coordinator.number())),
                                PATIENCE)
                        .thenAccept(body -> unfinished.addAll(FieldPayloads.read(body)
                                .list(in -> new Begun(in.int64(), new TransactionNumber(in.int64()))))))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(answers)
                .thenCompose(all -> CompletableFuture.allOf(open.entrySet().stream()
                        .filter(each -> !unfinished.contains(new Begun(
                                each.getKey().producer().id(), each.getKey().number())))
                        .map(orphan -> abort(lane, orphan.getKey(), orphan.getValue()))
                        .toArray(CompletableFuture<?>[]::new)));
    }

    private CompletableFuture<?> abort(LaneId lane, TransactionMarker marker, TransactionParticipants participants) {
        LOG.info(
                "No coordinator knows transaction {} of producer {}, so {} aborts it unless it has just ended",
                marker.number().value(),
                marker.producer().id(),
                lane);
        return ClusterMarkerSender.sendTo(lane, marker, participants, leaders);
    }
}
