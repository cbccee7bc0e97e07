package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.testing.Requests;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.RollPolicy;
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
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.record.TimestampType;

/** The fetch handler over real lanes on three simulated shards. Partition n is on shard n % 3. */
final class FetchRig implements Catalog {
    static final int SHARDS = 3;
    static final int RESPONSE_BYTES = 10_000_000;

    final Simulation simulation;
    final FakeDisk disk = new FakeDisk();
    final ResponseBudget responses = new ResponseBudget(RESPONSE_BYTES);
    final FetchStats stats = new FetchStats();
    final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true, true);
    private final Map<LaneId, Lane> lanes = new LinkedHashMap<>();
    private final FetchHandler handler;
    private Topic topic;
    private long metadataVersion;

    FetchRig(long seed, int partitions, FetchReadStrategy strategy, int sessionSlots) throws IOException {
        simulation = new Simulation(seed);
        LaneStorage storage = SimStorage.create(simulation, disk);
        for (int shard = 0; shard < SHARDS; shard++) {
            lanes.put(new LaneId(shard), SimStorage.open(simulation, storage, shard, simulation.newLoop()));
        }
        FetchOptions options = new FetchOptions(strategy, 10, 1 << 20, sessionSlots);
        FetchContext context = new FetchContext(
                new PartitionRouter(
                        this,
                        lanes,
                        new SingleNodeTopology(new NodeIdentity("cluster", 1, "localhost", 9092, null), lanes)),
                options,
                new RecordBuffers(allocator, 0),
                responses,
                new ReadExecutors(simulation.background(), simulation.background()),
                stats,
                storage.budget());
        handler = new FetchHandler(() -> context);
        createTopic(partitions);
    }

    FetchRig(int partitions) throws IOException {
        this(1, partitions, FetchReadStrategy.NON_POLLING, 10);
    }

    void createTopic(int partitions) {
        List<LaneId> placement = IntStream.range(0, partitions)
                .mapToObj(index -> new LaneId(index % SHARDS))
                .toList();
        topic = new Topic(new TopicId(1, ++metadataVersion), "events", placement, Map.of(), null);
        tellLanes(topic.id(), placement);
    }

    void deleteTopic() {
        TopicId id = topic.id();
        topic = null;
        tellLanes(id, List.of());
    }

    private void tellLanes(TopicId id, List<LaneId> placement) {
        long version = ++metadataVersion;
        lanes.forEach((laneId, lane) -> {
            List<Integer> held = IntStream.range(0, placement.size())
                    .filter(index -> placement.get(index).equals(laneId))
                    .boxed()
                    .toList();
            TopicUpdate update = new TopicUpdate(version, id, held, new RollPolicy(1500, Long.MAX_VALUE));
            lane.loop().execute(() -> lane.updateTopics(List.of(update), outcome -> {}));
        });
        simulation.settle();
    }

    Requests requests() {
        return new Requests("events", topic.id().toUuid());
    }

    Lane laneOf(int partition) {
        return lanes.get(new LaneId(partition % SHARDS));
    }

    PartitionLog log(int partition) {
        AtomicReference<PartitionLog> found = new AtomicReference<>();
        Lane lane = laneOf(partition);
        simulation.on(lane.loop(), () -> found.set(lane.partition(new PartitionId(topic.id(), partition))));
        return found.get();
    }

    /** Sends a batch of one record. Nothing runs yet. */
    void send(int partition, String value, Consumer<AppendResult> done) {
        Lane lane = laneOf(partition);
        var request = new AppendRequest(
                new PartitionId(topic.id(), partition), Batches.of(value), TimestampType.CREATE_TIME, false);
        lane.loop().execute(() -> lane.append(request, done));
    }

    /** Appends a batch of exactly this size, which must be between 200 and 8000, and settles. */
    void append(int partition, int batchBytes) {
        int overhead = Batches.of("x".repeat(100)).remaining() - 100;
        send(partition, "x".repeat(batchBytes - overhead), result -> {});
        simulation.settle();
    }

    /** Appends one record in the first transaction of a producer, and settles. */
    void appendInTransaction(int partition, long producerId, int sequence, String value) {
        Lane lane = laneOf(partition);
        ByteBuffer batch = Batches.transactional(producerId, 0, sequence, value);
        var request = new AppendRequest(log(partition).id(), batch, TimestampType.CREATE_TIME, false);
        lane.loop().execute(() -> lane.append(request, new TransactionNumber(1), result -> {}));
        simulation.settle();
    }

    void endTransaction(int partition, long producerId, TransactionDecision decision) {
        Lane lane = laneOf(partition);
        var marker = new TransactionMarker(
                new ProducerIdentity(producerId, (short) 0), new TransactionNumber(1), decision, 0);
        List<PartitionId> partitions = List.of(log(partition).id());
        lane.loop().execute(() -> lane.endTransaction(marker, partitions, outcome -> {}));
        simulation.settle();
    }

    void delete(int partition, long offset, Runnable done) {
        Lane lane = laneOf(partition);
        PartitionLog log = log(partition);
        lane.loop().execute(() -> lane.advanceStart(log, offset, outcome -> done.run()));
    }

    SimConnection connect(int shard) {
        return new SimConnection(simulation, laneOf(shard).loop(), handler);
    }

    FetchPartition[] allAt(long offset) {
        return IntStream.range(0, topic.lanes().size())
                .mapToObj(index -> Requests.at(index, offset))
                .toArray(FetchPartition[]::new);
    }

    void assertNothingIsHeld() {
        simulation.settle();
        assertThat(stats.waitingFetches()).as("waiting fetches").isZero();
        assertThat(stats.sessions()).as("sessions").isZero();
        assertThat(responses.availableBytes()).as("room for responses").isEqualTo(RESPONSE_BYTES);
        assertThat(stats.cursors()).as("cursors").isZero();
        assertThat(allocator.metric().usedDirectMemory()).as("buffered bytes").isZero();
        for (int partition = 0; topic != null && partition < topic.lanes().size(); partition++) {
            assertThat(log(partition).monitor().watcherCount()).isZero();
        }
    }

    @Override
    public Topic topic(String name) {
        return topic != null && topic.name().equals(name) ? topic : null;
    }

    @Override
    public Topic topic(TopicId id) {
        return topic != null && topic.id().equals(id) ? topic : null;
    }

    @Override
    public long version() {
        return 0;
    }

    @Override
    public Collection<Topic> topics() {
        return topic == null ? List.of() : List.of(topic);
    }

    @Override
    public AccessState access() {
        return AccessState.EMPTY;
    }
}
