package dev.weir.broker.offsetstopic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.lane.Lane;
import dev.weir.log.memory.StateKind;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.sim.Simulation;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OffsetsPartitionTest implements Catalog {
    private final Simulation simulation = new Simulation(1);
    private Topic topic = topicWithId(1);
    private Lane lane;
    private OffsetsPartition partition;

    private static Topic topicWithId(int id) {
        return new Topic(new TopicId(1, id), "t", List.of(new LaneId(2)), Map.of(), null);
    }

    @BeforeEach
    void lead() throws IOException {
        lane = SimStorage.open(simulation, SimStorage.create(simulation, new FakeDisk()), 1, simulation.newLoop());
        partition = new OffsetsPartition(lane, this);
        lane.replica().watchTable(partition::onTableChanged);
    }

    private TableChange commit(int index, long offset) {
        return OffsetRecords.putOffset(
                "g", new PartitionId(topic.id(), index), new CommittedOffset(offset, -1, "", 1000, -1, 1));
    }

    private TableChange removal(int index) {
        return OffsetRecords.removeOffset("g", new PartitionId(topic.id(), index));
    }

    private void write(TableChange change) {
        lane.loop().execute(() -> lane.write(List.of(change), outcome -> {}));
        simulation.settle();
    }

    /** Much more than the simulated journal holds. */
    private void announce(List<TableChange> changes) {
        simulation.on(lane.loop(), () -> partition.onTableChanged(changes));
    }

    private long heldBytes() {
        return lane.budget().used(StateKind.COMMITS);
    }

    private final class Reader {
        final Map<Integer, Long> commits = new HashMap<>();
        long position;

        Reader readAll() {
            simulation.on(lane.loop(), () -> {
                while (position < partition.endOffset()) {
                    BatchHeader batch =
                            partition.read(position, partition.endOffset()).firstBatch(4000, false);
                    assertThat(batch.sizeInBytes()).isLessThanOrEqualTo(4000);
                    assertThat(batch.matchesItsCrc()).isTrue();
                    MemoryRecords.readableRecords(batch.bytes()).records().forEach(this::apply);
                }
            });
            return this;
        }

        private void apply(Record record) {
            assertThat(record.offset()).isGreaterThanOrEqualTo(position);
            position = record.offset() + 1;
            ByteBuffer key = record.key();
            if (key.getShort(0) == 1) {
                commits.compute(
                        key.getInt(key.limit() - 4),
                        (index, earlier) -> record.hasValue() ? record.value().getLong(2) : null);
            }
        }
    }

    @Test
    void itHoldsNothingAndSetsNoTimerBeforeTheFirstReaderOrAfterTheLast() {
        int alarms = simulation.pendingAlarms();
        announce(List.of(commit(0, 5)));
        assertThat(simulation.pendingAlarms()).isEqualTo(alarms);
        write(commit(0, 5));
        assertThat(heldBytes()).isZero();

        Reader reader = new Reader().readAll();
        Runnable parkedFetch = () -> {};
        partition.monitor().watch(parkedFetch);
        simulation.advance(2 * OffsetsPartition.IDLE_MILLIS);
        assertThat(heldBytes()).isPositive();

        partition.monitor().unwatch(parkedFetch);
        simulation.advance(OffsetsPartition.IDLE_MILLIS + 20_000);
        assertThat(heldBytes()).isZero();

        write(commit(0, 6));
        assertThat(heldBytes()).isZero();
        assertThat(reader.readAll().commits).isEqualTo(Map.of(0, 6L));
    }

    @Test
    void onlyAChangeThatReadersSeeWakesThem() {
        new Reader().readAll();
        int[] wakeUps = {0};
        partition.monitor().watch(() -> wakeUps[0]++);
        write(TableChange.put(OffsetRecords.pendingPrefix("g", 1).toBytes(), new byte[1]));
        assertThat(wakeUps[0]).isZero();
        write(commit(0, 1));
        assertThat(wakeUps[0]).isOne();
    }

    @Test
    void throughEndlessChurnMemoryIsBoundedAndEveryReaderEndsWithTheLatestValues() {
        Random random = new Random(7);
        Map<Integer, Long> expected = new HashMap<>();
        Reader quick = new Reader().readAll();
        for (int step = 0; step < 60_000; step++) {
            // Keys come and go, so that tombstones pile up.
            int index = step / 3 + random.nextInt(20);
            announce(List.of(commit(index, step)));
            expected.put(index, (long) step);
            if (expected.remove(step / 3 - 1) != null) {
                announce(List.of(removal(step / 3 - 1)));
            }
            if (step % 5000 == 0) {
                assertThat(quick.readAll().commits).isEqualTo(expected);
                assertThat(new Reader().readAll().commits).isEqualTo(expected);
                assertThat(heldBytes()).isLessThan(2 * CompactedRecords.SPARE_BYTES + 20_000);
            }
        }
    }

    @Test
    void aSlowReaderMissesNoTombstoneWhenEverythingGoesAtOnce() {
        Reader slow = new Reader().readAll();
        announce(IntStream.range(0, 20_000).mapToObj(index -> commit(index, 1)).toList());
        assertThat(slow.readAll().commits).hasSize(20_000);

        announce(IntStream.range(0, 20_000).mapToObj(this::removal).toList());
        assertThat(slow.readAll().commits).isEmpty();
    }

    @Test
    void aLateRemovalInADeletedTopicLeavesTheCommitInANewOneOfThatName() {
        write(commit(0, 1));
        write(commit(1, 1));
        Reader reader = new Reader().readAll();
        List<TableChange> removals = List.of(removal(0), removal(1));

        topic = topicWithId(2);
        write(commit(0, 9));
        removals.forEach(this::write);

        assertThat(reader.readAll().commits).isEqualTo(Map.of(0, 9L));
        assertThat(new Reader().readAll().commits).isEqualTo(Map.of(0, 9L));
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
    public Collection<Topic> topics() {
        return List.of(topic);
    }

    @Override
    public AccessState access() {
        return AccessState.EMPTY;
    }

    @Override
    public long version() {
        return 0;
    }
}
