package dev.weir.broker.transaction;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.fakes.Call;
import dev.weir.broker.group.GroupCoordinators;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.produce.ProduceHandler;
import dev.weir.broker.produce.RegisteredIds;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.broker.testing.TestBroker;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.SegmentRead;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.sim.Simulation;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;

/**
 * Transactions, groups and Produce over real lanes on a disk that can lose power. Transactional ids live in one
 * lane, the group in a second, and the partitions of the one topic in two more.
 */
final class TransactionRig implements Catalog {
    static final String GROUP = "readers";
    static final int PARTITIONS = 4;
    static final LaneId IDS = new LaneId(1);
    static final LaneId GROUPS = new LaneId(2);
    static final List<LaneId> DATA = List.of(new LaneId(3), new LaneId(4));

    final Simulation sim;
    final FakeDisk disk = new FakeDisk();
    final Topic topic;
    /** Lanes that the next start leaves closed, as it would damaged ones. */
    final Set<LaneId> damaged = new HashSet<>();

    UnaryOperator<MarkerSender> markerSender = UnaryOperator.identity();
    UnaryOperator<TransactionEnroller> enroller = UnaryOperator.identity();

    private final Settings settings;
    private final Map<LaneId, Lane> lanes = new LinkedHashMap<>();
    private final List<ApiHandler<?>> handlers = new ArrayList<>();
    private Loop shard;
    private long producerIds;

    TransactionRig(long seed, String... nodeSettings) {
        sim = new Simulation(seed);
        settings = TestBroker.nodeSettings(nodeSettings);
        RollPolicy rolling = new RollPolicy(1500, Long.MAX_VALUE);
        // Caching, which a transaction must not be trusted to.
        var policy = new TopicPolicy(
                null,
                true,
                RetentionPolicy.FOREVER,
                rolling,
                true,
                1 << 20,
                1,
                TimestampType.LOG_APPEND_TIME,
                0,
                0,
                null,
                null,
                false,
                false);
        List<LaneId> placement = IntStream.range(0, PARTITIONS)
                .mapToObj(index -> DATA.get(index % 2))
                .toList();
        topic = new Topic(new TopicId(1, 1), "ledger", placement, Map.of(), policy);
        start();
        for (int i = 0; i < DATA.size(); i++) {
            Lane lane = lanes.get(DATA.get(i));
            TopicUpdate update = new TopicUpdate(1, topic.id(), List.of(i, i + 2), rolling);
            lane.loop().execute(() -> lane.updateTopics(List.of(update), outcome -> {}));
        }
        sim.settle();
    }

    /** Returns with whatever the coordinator owes still to be done. */
    void restartAfterPowerLoss() {
        sim.kill();
        disk.losePower(sim.random());
        start();
    }

    private void start() {
        LaneStorage storage = SimStorage.create(sim, disk);
        lanes.clear();
        for (LaneId id : List.of(IDS, GROUPS, DATA.get(0), DATA.get(1))) {
            try {
                if (!damaged.contains(id)) {
                    lanes.put(id, SimStorage.open(sim, storage, id.number(), sim.newLoop()));
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        shard = sim.newLoop();
        NodeIdentity node = new NodeIdentity("cluster", 1, "localhost", 9092, null);
        Topology topology = new SingleNodeTopology(node, only(DATA));
        GroupCoordinators groups = new GroupCoordinators(
                BrokerServices.GROUP_KINDS,
                Collections.nCopies(CoordinatorSlots.COUNT, GROUPS),
                this,
                topology,
                new GroupLimits(() -> settings, group -> Map.of()));
        only(List.of(GROUPS)).forEach((id, lane) -> lane.loop().execute(() -> groups.lead(id, lane)));
        sim.settle();
        PartitionRouter router = new PartitionRouter(this, only(DATA), topology);
        MarkerSender local = new LocalMarkerSender(router, groups.transactions());
        TransactionCoordinators transactions = new TransactionCoordinators(
                Collections.nCopies(CoordinatorSlots.COUNT, IDS),
                topology,
                (marker, participants, done) -> markerSender.apply(local).deliver(marker, participants, done),
                done -> done.accept(OptionalLong.of(producerIds++)),
                () -> settings);
        TransactionEnroller asking =
                (enrolment, done) -> enroller.apply(transactions.enroller()).enrol(enrolment, done);
        CompletableFuture<Void> loaded = CompletableFuture.allOf(only(List.of(IDS)).values().stream()
                .map(lane -> CompletableFuture.runAsync(() -> transactions.lead(lane), lane.loop()))
                .toArray(CompletableFuture<?>[]::new));
        while (!loaded.isDone()) {
            sim.step();
        }
        loaded.join();
        handlers.clear();
        handlers.addAll(groups.handlers());
        handlers.addAll(transactions.handlers(router, transactions.aborter()));
        handlers.add(groups.transactions().commitHandler(this, asking));
        handlers.add(new ProduceHandler(router, asking, new TrafficStats(this), RegisteredIds.NONE));
    }

    private Map<LaneId, Lane> only(List<LaneId> ids) {
        Map<LaneId, Lane> found = new LinkedHashMap<>(lanes);
        found.keySet().retainAll(ids);
        return found;
    }

    /** Runs the task after some time, unless the power goes first. */
    void later(long millis, Runnable task) {
        shard.schedule(millis, task);
    }

    <R extends ApiMessage> Call<R> post(ApiMessage request, int version, Class<R> type) {
        return Call.send(handlers, shard, request, version, type);
    }

    <R extends ApiMessage> R ask(ApiMessage request, int version, Class<R> type) {
        Call<R> call = post(request, version, type);
        sim.settle();
        return call.response();
    }

    PartitionLog log(int index) {
        Lane lane = lanes.get(topic.lanes().get(index));
        AtomicReference<PartitionLog> found = new AtomicReference<>();
        sim.on(lane.loop(), () -> found.set(lane.partition(new PartitionId(topic.id(), index))));
        return found.get();
    }

    /** The values that a {@code read_committed} consumer gets. */
    List<String> committedValues(int index) {
        PartitionLog log = log(index);
        List<String> values = new ArrayList<>();
        for (long next = 0; next < log.lastStableOffset(); ) {
            ByteBuffer batch = batchAt(log, next);
            BatchHeader header = new BatchHeader(batch, 0);
            if (!log.aborted().hides(header)) {
                Batches.decode(batch).forEach(record -> values.add(record.value()));
            }
            next = header.lastOffset() + 1;
        }
        return values;
    }

    private static ByteBuffer batchAt(PartitionLog log, long offset) {
        ByteBuffer bytes = ByteBuffer.allocate(1024);
        SegmentRead read = log.read(offset, log.endOffset());
        if (read instanceof MemoryRead memory) {
            memory.copy(memory.measure(0, true), bytes);
            return bytes.flip();
        }
        try (FileSlice slice = ((FileRead) read).locate(0, true)) {
            slice.copy(bytes.limit(slice.span().sizeInBytes()));
            return bytes.flip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The group's offset as text, or the error that {@code require_stable} brings. */
    String stableOffset(int partition) {
        var request = new OffsetFetchRequestData()
                .setGroupId(GROUP)
                .setRequireStable(true)
                .setTopics(List.of(
                        new OffsetFetchRequestTopic().setName(topic.name()).setPartitionIndexes(List.of(partition))));
        var found = ask(request, 7, OffsetFetchResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0);
        return found.errorCode() == 0
                ? Long.toString(found.committedOffset())
                : Errors.forCode(found.errorCode()).name();
    }

    /** Kafka's name for the id's state, or the error. */
    String stateOf(String transactionalId) {
        var request = new DescribeTransactionsRequestData().setTransactionalIds(List.of(transactionalId));
        var found = ask(request, 0, DescribeTransactionsResponseData.class)
                .transactionStates()
                .get(0);
        return found.errorCode() == 0
                ? found.transactionState()
                : Errors.forCode(found.errorCode()).name();
    }

    @Override
    public Topic topic(String name) {
        return topic.name().equals(name) ? topic : null;
    }

    @Override
    public Topic topic(TopicId id) {
        return topic.id().equals(id) ? topic : null;
    }

    @Override
    public long version() {
        return 0;
    }

    @Override
    public Collection<Topic> topics() {
        return List.of(topic);
    }

    @Override
    public AccessState access() {
        return AccessState.EMPTY;
    }
}
