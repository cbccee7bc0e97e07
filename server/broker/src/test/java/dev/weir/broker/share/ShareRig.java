package dev.weir.broker.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.broker.fetch.FetchOptions;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.fetch.RecordBuffers;
import dev.weir.broker.group.FakeCatalog;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.share.DeliveryState;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.sim.Simulation;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import dev.weir.nodesettings.FetchReadStrategy;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** The share handlers over real lanes on two simulated shards, for one topic and one group. Partition n is on shard n % 2. */
final class ShareRig {
    static final String GROUP = "queue";
    static final TopicId TOPIC = new TopicId(1, 1);

    private static final int SHARDS = 2;
    private static final int RESPONSE_BYTES = 10_000_000;

    final Simulation simulation;
    final FakeDisk disk = new FakeDisk();
    final int partitionCount;
    List<ApiHandler<?>> handlers;
    StateBudget budget;

    final FakeCatalog catalog = new FakeCatalog();
    private final Map<LaneId, Lane> lanes = new HashMap<>();
    private Map<String, String> settings = Map.of();
    private UnpooledByteBufAllocator allocator;
    private ResponseBudget responses;
    private SharePartitions partitions;
    private LocalShareStates states;
    private long orders;

    /** The group begins at offset 0 in every partition. */
    ShareRig(long seed, int partitionCount) throws IOException {
        this.partitionCount = partitionCount;
        simulation = new Simulation(seed);
        catalog.put(new Topic(
                TOPIC,
                "jobs",
                IntStream.range(0, partitionCount)
                        .mapToObj(index -> new LaneId(index % SHARDS))
                        .toList(),
                Map.of(),
                null));
        open();
        lanes.forEach((id, lane) -> {
            List<Integer> held = IntStream.range(0, partitionCount)
                    .filter(index -> index % SHARDS == id.number())
                    .boxed()
                    .toList();
            lane.loop()
                    .execute(() -> lane.updateTopics(
                            List.of(new TopicUpdate(1, TOPIC, held, new RollPolicy(1500, Long.MAX_VALUE))),
                            outcome -> {}));
        });
        simulation.settle();
        IntStream.range(0, partitionCount)
                .forEach(index -> order(ShareOrder.Kind.INITIALIZE, index, ListOffsetsRequest.EARLIEST_TIMESTAMP));
    }

    private void open() throws IOException {
        budget = StateBudget.unlimited();
        LaneStorage storage = SimStorage.create(simulation, disk, null, budget);
        for (int shard = 0; shard < SHARDS; shard++) {
            lanes.put(new LaneId(shard), SimStorage.open(simulation, storage, shard, simulation.newLoop()));
        }
        allocator = new UnpooledByteBufAllocator(true, true);
        responses = new ResponseBudget(RESPONSE_BYTES);
        var router = new PartitionRouter(
                catalog, lanes, new SingleNodeTopology(new NodeIdentity("cluster", 1, "localhost", 9092, null), lanes));
        var readers = new ReadExecutors(simulation.background(), simulation.background());
        var context = new FetchContext(
                router,
                new FetchOptions(FetchReadStrategy.NON_POLLING, 10, 1 << 20, 10),
                new RecordBuffers(allocator, 0),
                responses,
                readers,
                new FetchStats(),
                budget);
        partitions = new SharePartitions(group -> settings);
        handlers = partitions.handlers(() -> context);
        states = new LocalShareStates(router, partitions, readers);
    }

    void losePower() throws IOException {
        simulation.kill();
        disk.losePower(simulation.random());
        open();
        simulation.settle();
    }

    void set(String name, Object value) {
        settings = new HashMap<>(settings);
        settings.put(name, value.toString());
    }

    ShareSummary order(ShareOrder.Kind kind, int partition, long value) {
        return order(kind, ++orders, partition, value);
    }

    ShareSummary order(ShareOrder.Kind kind, long number, int partition, long value) {
        Map<PartitionId, ShareSummary> answers = new HashMap<>();
        states.send(new ShareOrder(kind, GROUP, number, Map.of(idOf(partition), value)), answers::putAll);
        simulation.settle();
        return answers.get(idOf(partition));
    }

    ShareSummary describe(int partition) {
        return order(ShareOrder.Kind.DESCRIBE, partition, 0);
    }

    private static PartitionId idOf(int partition) {
        return new PartitionId(TOPIC, partition);
    }

    Lane laneOf(int partition) {
        return lanes.get(new LaneId(partition % SHARDS));
    }

    PartitionLog log(int partition) {
        AtomicReference<PartitionLog> found = new AtomicReference<>();
        simulation.on(
                laneOf(partition).loop(), () -> found.set(laneOf(partition).partition(idOf(partition))));
        return found.get();
    }

    DeliveryState state(int partition) {
        return log(partition).shares().of(GROUP);
    }

    long locked(int partition) {
        return partitions.lockedIn(laneOf(partition), log(partition), GROUP);
    }

    /** Sends one batch. Nothing runs yet. */
    void send(int partition, Consumer<AppendResult> done, String... values) {
        var request = new AppendRequest(idOf(partition), Batches.of(values), TimestampType.CREATE_TIME, false);
        laneOf(partition).loop().execute(() -> laneOf(partition).append(request, done));
    }

    void append(int partition, int records) {
        send(partition, result -> {}, Collections.nCopies(records, "job").toArray(String[]::new));
        simulation.settle();
    }

    /** Writes a transaction of one record to partition 0, and ends it unless the decision is null. */
    void transact(long producerId, TransactionDecision decision) {
        Lane lane = laneOf(0);
        var request = new AppendRequest(
                idOf(0), Batches.transactional(producerId, 0, 0, "job"), TimestampType.CREATE_TIME, false);
        lane.loop().execute(() -> lane.append(request, new TransactionNumber(1), result -> {}));
        simulation.settle();
        if (decision != null) {
            endTransaction(producerId, decision);
        }
    }

    void endTransaction(long producerId, TransactionDecision decision) {
        var marker = new TransactionMarker(
                new ProducerIdentity(producerId, (short) 0), new TransactionNumber(1), decision, 0);
        laneOf(0).loop().execute(() -> laneOf(0).endTransaction(marker, List.of(idOf(0)), outcome -> {}));
        simulation.settle();
    }

    /** Nothing runs yet. */
    void delete(int partition, long offset, Runnable done) {
        PartitionLog log = log(partition);
        laneOf(partition).loop().execute(() -> laneOf(partition).advanceStart(log, offset, outcome -> done.run()));
    }

    /** For when every connection has closed. */
    void assertNothingIsHeld() {
        simulation.advance(2000);
        assertThat(partitions.size()).as("share partitions").isZero();
        assertThat(responses.availableBytes()).as("room for responses").isEqualTo(RESPONSE_BYTES);
        assertThat(allocator.metric().usedDirectMemory()).as("buffered bytes").isZero();
        assertThat(budget.used(StateKind.FETCH_SESSIONS))
                .as("bytes of sessions")
                .isZero();
        assertThat(budget.used(StateKind.COMMITS))
                .as("bytes of states")
                .isEqualTo(IntStream.range(0, partitionCount)
                        .mapToLong(index -> log(index).shares().heapBytes())
                        .sum());
        IntStream.range(0, partitionCount)
                .forEach(
                        index -> assertThat(log(index).monitor().watcherCount()).isZero());
    }
}
