package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.AppendPoint;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentView;
import dev.weir.log.shared.ReferringDisk;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.sim.Simulation;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.TimestampType;

/** One simulated lane with one topic, driven as the broker would drive it. */
final class LaneRig {
    static final TopicId TOPIC = new TopicId(1, 2);
    static final RollPolicy SMALL_SEGMENTS = new RollPolicy(1500, Long.MAX_VALUE);

    final Simulation simulation;
    final FakeDisk disk = new FakeDisk();
    Lane lane;
    SegmentArchive archive;
    LaneLimits limits = SimStorage.TINY;

    LaneRig(long seed) {
        simulation = new Simulation(seed);
    }

    static LaneRig withPartitions(int count, RollPolicy policy) throws IOException {
        LaneRig rig = new LaneRig(1);
        rig.open();
        List<Integer> partitions = IntStream.range(0, count).boxed().toList();
        assertThat(rig.update(new TopicUpdate(1, TOPIC, partitions, policy))).isEqualTo(ProposalOutcome.APPLIED);
        return rig;
    }

    void open() throws IOException {
        lane = SimStorage.open(
                simulation,
                SimStorage.create(simulation, disk, archive, StateBudget.unlimited(), limits),
                1,
                simulation.newLoop());
    }

    /** As the lane reads them, with the batches that segments refer to in their places. */
    Map<String, ByteBuffer> segmentFiles() throws IOException {
        Map<String, ByteBuffer> files = new TreeMap<>();
        for (String suffix : List.of(".log", ".index")) {
            for (Path file : disk.files(suffix)) {
                files.put(
                        file.getFileName().toString(), ReferringDisk.over(disk).readAll(file));
            }
        }
        return files;
    }

    /** Spoils a byte of a segment, in whichever file it lies. */
    void garbleSegment(Path file, int position) throws IOException {
        try (DiskFile segment = ReferringDisk.over(disk).open(file)) {
            ByteBuffer one = ByteBuffer.allocate(1);
            segment.read(one, position);
            segment.write(one.put(0, (byte) (one.get(0) ^ 0x1b)).flip(), position);
            segment.sync();
        }
    }

    void kill() {
        simulation.kill();
        disk.killProcess();
    }

    void losePower() {
        simulation.kill();
        disk.losePower(simulation.random());
    }

    void restartAfterPowerLoss() throws IOException {
        losePower();
        open();
    }

    /** Crashes in either way, perhaps again during recovery, and comes back with room. Returns whether power was lost. */
    boolean crashAndRecover() throws IOException {
        Random random = simulation.random();
        boolean powerWasLost = false;
        disk.limitTo(Long.MAX_VALUE);
        while (true) {
            if (random.nextInt(3) == 0) {
                kill();
            } else {
                losePower();
                powerWasLost = true;
            }
            disk.dieAfter(random.nextInt(3) == 0 ? random.nextInt(25) : Long.MAX_VALUE);
            try {
                open();
                disk.dieAfter(Long.MAX_VALUE);
                return powerWasLost;
            } catch (FakeDisk.ProcessDied duringRecovery) {
                // Crash again.
            }
        }
    }

    void onLoop(Runnable action) {
        simulation.on(lane.loop(), action);
    }

    /** Starts the call, lets everything settle, and returns its result or null. */
    <T> T await(Consumer<Consumer<T>> call) {
        AtomicReference<T> result = new AtomicReference<>();
        onLoop(() -> call.accept(result::set));
        simulation.settle();
        return result.get();
    }

    ProposalOutcome update(TopicUpdate update) {
        return await(done -> lane.updateTopics(List.of(update), done));
    }

    static AppendRequest request(int partition, ByteBuffer batch, boolean caching) {
        return new AppendRequest(new PartitionId(TOPIC, partition), batch, TimestampType.CREATE_TIME, caching);
    }

    AppendResult append(int partition, ByteBuffer batch) {
        return await(done -> lane.append(request(partition, batch, false), done));
    }

    AppendResult append(int partition, long transaction, ByteBuffer batch) {
        return await(done -> lane.append(request(partition, batch, true), new TransactionNumber(transaction), done));
    }

    ProposalOutcome end(long producerId, int epoch, long transaction, TransactionDecision decision) {
        var producer = new ProducerIdentity(producerId, (short) epoch);
        TransactionMarker marker = new TransactionMarker(producer, new TransactionNumber(transaction), decision, 3);
        return await(done -> lane.endTransaction(marker, List.of(new PartitionId(TOPIC, 0)), done));
    }

    /** Appends batches of one record each, of about 200 bytes. */
    void fill(int partition, int batches) {
        for (int i = 0; i < batches; i++) {
            assertThat(append(partition, Batches.of("x".repeat(130))).status()).isEqualTo(AppendResult.Status.APPENDED);
        }
    }

    ProposalOutcome advanceStart(int partition, long offset) {
        PartitionLog log = partition(partition);
        return await(done -> lane.advanceStart(log, offset, done));
    }

    PartitionLog partition(int index) {
        return partition(new PartitionId(TOPIC, index));
    }

    PartitionLog partition(PartitionId id) {
        AtomicReference<PartitionLog> found = new AtomicReference<>();
        onLoop(() -> found.set(lane.partition(id)));
        return found.get();
    }

    Map<String, String> table() {
        Map<String, String> entries = new TreeMap<>();
        onLoop(() -> lane.forEach((key, value) -> entries.put(new String(key, UTF_8), new String(value, UTF_8))));
        return entries;
    }

    static List<TableChange> put(String key, String value) {
        return List.of(TableChange.put(key.getBytes(UTF_8), value.getBytes(UTF_8)));
    }

    /** What a consumer gets that starts at the partition's start, in reads of random sizes. */
    List<Stored> readAll(PartitionLog partition) throws IOException {
        return readUpTo(partition, partition.endOffset());
    }

    List<Stored> readUpTo(PartitionLog partition, long limit) throws IOException {
        List<Stored> records = new ArrayList<>();
        for (long next = partition.startOffset(); next < limit; ) {
            long from = next;
            Fetched fetched = fetch(partition, from, limit);
            Batches.decode(fetched.bytes()).stream()
                    .filter(record -> record.offset() >= from)
                    .forEach(records::add);
            next = fetched.span().nextOffset();
            assertThat(records.get(records.size() - 1).offset()).isEqualTo(next - 1);
        }
        return records;
    }

    /** When an offset that the log holds was appended, and how many data records there are from it to the end. */
    static AppendPoint appendPointOf(PartitionLog partition, long offset) throws IOException {
        List<Segment> from = partition.segments().stream()
                .filter(segment -> segment.endOffset() > offset)
                .toList();
        try (SegmentView view = from.get(0).snapshot()) {
            return view.appendPointOf(
                    offset, from.stream().mapToLong(Segment::records).sum());
        }
    }

    record Fetched(BatchSpan span, ByteBuffer bytes) {}

    /** One read, of a random size. */
    Fetched fetch(PartitionLog partition, long from, long limit) throws IOException {
        int maxBytes = simulation.random().nextInt(2000);
        BatchSpan span;
        ByteBuffer bytes;
        if (partition.read(from, limit) instanceof MemoryRead memory) {
            span = memory.measure(maxBytes, true);
            bytes = ByteBuffer.allocate(span.sizeInBytes());
            memory.copy(span, bytes);
        } else {
            try (FileSlice slice = ((FileRead) partition.read(from, limit)).locate(maxBytes, true)) {
                span = slice.span();
                bytes = ByteBuffer.allocate(span.sizeInBytes());
                slice.copy(bytes);
            }
        }
        assertThat(span.sizeInBytes()).isBetween(span.firstBatchBytes(), Math.max(maxBytes, span.firstBatchBytes()));
        return new Fetched(span, bytes.flip());
    }
}
