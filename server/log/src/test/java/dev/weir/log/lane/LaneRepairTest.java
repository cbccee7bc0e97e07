package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.OffsetLoss;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** Seeded damage to any file of a stopped lane. It is found or costs nothing, and a repair loses only what it names. */
class LaneRepairTest {
    private static final Path DIRECTORY = SimStorage.ROOT.resolve("lane1");
    private static final Path KEPT = SimStorage.ROOT.resolve("kept");
    private static final int PARTITIONS = 3;
    private static final Set<PartitionId> ALL =
            IntStream.range(0, PARTITIONS).mapToObj(LaneRepairTest::idOf).collect(Collectors.toSet());

    private LaneRig rig;
    private int unique;

    private static PartitionId idOf(int partition) {
        return new PartitionId(LaneRig.TOPIC, partition);
    }

    private void open(long seed) throws IOException {
        rig = new LaneRig(seed);
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0, 1, 2), LaneRig.SMALL_SEGMENTS));
    }

    private List<SimpleRecord> records(int count) {
        return IntStream.range(0, count)
                .mapToObj(unused -> new SimpleRecord(
                        unique,
                        ("key" + unique % 23).getBytes(UTF_8),
                        ("value" + unique++ + ";" + "x".repeat(60)).getBytes(UTF_8)))
                .toList();
    }

    private List<OffsetLoss> repair() throws IOException {
        rig.kill();
        List<OffsetLoss> losses;
        try (var repair =
                new LaneRepair(rig.disk, SimStorage.ROOT, 1, new LaneId(1), new LaneFiles(DIRECTORY), ALL, 1)) {
            repair.repairSegments();
            losses = repair.losses();
            repair.commit(KEPT);
        }
        rig.restartAfterPowerLoss();
        return losses;
    }

    /** As a consumer would, which steps over gaps. */
    private List<Stored> read(int index) throws IOException {
        PartitionLog partition = rig.partition(index);
        List<Stored> records = new ArrayList<>();
        for (long next = partition.startOffset(); next < partition.endOffset(); ) {
            long from = next;
            LaneRig.Fetched fetched = rig.fetch(partition, from, partition.endOffset());
            Batches.decode(fetched.bytes()).stream()
                    .filter(record -> record.offset() >= from)
                    .forEach(records::add);
            next = fetched.span().nextOffset();
        }
        return records;
    }

    private record Place(Path file, int position) {}

    private Place find(String suffix, String text) {
        return rig.disk.files(suffix).stream()
                .map(file -> new Place(
                        file,
                        StandardCharsets.ISO_8859_1
                                .decode(rig.disk.contents().get(file))
                                .toString()
                                .indexOf(text)))
                .filter(place -> place.position() >= 0)
                .findFirst()
                .orElseThrow();
    }

    private void garble(String suffix, String text) {
        rig.kill();
        Place place = find(suffix, text);
        rig.disk.garble(place.file(), place.position());
    }

    @Property(tries = 400, shrinking = ShrinkingMode.OFF)
    void aRepairLosesOnlyWhatItNames(@ForAll long seed) throws IOException {
        open(seed);
        Random random = rig.simulation.random();
        boolean compacts = random.nextInt(3) == 0;
        int[] sequences = new int[PARTITIONS];
        for (int left = 5 + random.nextInt(120); left > 0; left--) {
            int partition = random.nextInt(PARTITIONS);
            List<SimpleRecord> records = records(1 + random.nextInt(3));
            if (compacts) {
                rig.simulation.advance(150);
                rig.onLoop(() -> rig.lane
                        .replica()
                        .compact(
                                topic -> Optional.of(new CompactionPolicy(0, Long.MAX_VALUE, 0, 0, Long.MAX_VALUE)),
                                1 << 16));
                rig.simulation.settle();
            }
            if (random.nextInt(25) == 0) {
                rig.advanceStart(
                        partition, random.nextLong(rig.partition(partition).endOffset() + 1));
            } else if (random.nextBoolean()) {
                rig.append(partition, Batches.of(CompressionType.NONE, records));
            } else {
                rig.append(partition, Batches.idempotent(CompressionType.NONE, 7, 0, sequences[partition], records));
                sequences[partition] += records.size();
            }
        }
        List<List<Stored>> before = List.of(read(0), read(1), read(2));
        int epoch = rig.lane.leaderEpoch();
        rig.kill();
        List<String> faults = new ArrayList<>();
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            List<Path> files =
                    rig.disk.files(List.of(".log", ".index", ".journal", ".journal", ".checkpoint", ".manifest")
                            .get(random.nextInt(6)));
            if (!files.isEmpty()) {
                faults.add(rig.disk.damage(files.get(random.nextInt(files.size())), random));
            }
        }
        if (random.nextInt(3) == 0) {
            rig.disk.files(".checkpoint.copy").forEach(rig.disk::remove);
        }
        // With its witness gone too, nothing can show that the journal's end is lost.
        Assume.that(faults.stream().noneMatch(fault -> fault.contains(".manifest")) || faults.size() == 1);

        List<OffsetLoss> losses = repair();
        rig.simulation.advance(70_000);

        assertThat(rig.lane.replica().damage()).as("%s", faults).isNull();
        assertThat(rig.lane.leaderEpoch()).isGreaterThan(epoch);
        for (int partition = 0; partition < PARTITIONS; partition++) {
            PartitionId id = idOf(partition);
            List<OffsetLoss> named =
                    losses.stream().filter(loss -> loss.partition().equals(id)).toList();
            List<Stored> after = read(partition);
            assertThat(after)
                    .as("after %s, with %s", faults, named)
                    .containsAll(before.get(partition).stream()
                            .filter(record -> named.stream()
                                    .noneMatch(loss ->
                                            loss.fromOffset() <= record.offset() && record.offset() < loss.toOffset()))
                            .toList());
            assertThat(after.stream().map(Stored::timestamp).toList())
                    .as("%s", faults)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(rig.append(partition, Batches.of("next")).status()).isEqualTo(AppendResult.Status.APPENDED);
        }
    }

    @Property(tries = 100, shrinking = ShrinkingMode.OFF)
    void oneFlippedBitInAJournalledCommandCostsNothing(@ForAll long seed) throws IOException {
        open(seed);
        IntStream.range(0, 4).forEach(batch -> rig.append(0, Batches.of(CompressionType.NONE, records(2))));
        List<Stored> expected = read(0);
        rig.kill();
        Place place = find(".journal", "value" + (unique - 5) + ";");
        rig.disk.flipBit(
                place.file(), place.position() - rig.simulation.random().nextInt(100));

        assertThat(repair()).isEmpty();
        assertThat(read(0)).isEqualTo(expected);
    }

    @Test
    void aLaneThatHasLostRecordsLeavesItsObjectsAlone() throws IOException {
        open(1);
        rig.<ProposalOutcome>await(done -> rig.lane.write(LaneRig.put("store marks", "sixteen bytes..."), done));
        rig.fill(0, 40);
        assertThat(repair()).isEmpty();
        assertThat(rig.table()).containsKey("store marks");

        rig.kill();
        rig.disk.remove(rig.disk.files("-0-0-0.log").get(0));
        assertThat(repair()).isNotEmpty();
        assertThat(rig.table()).isEmpty();
    }

    @Test
    void aBadByteInASegmentCostsOneBatchAndTheFileIsKept() throws IOException {
        open(1);
        IntStream.range(0, 40).forEach(batch -> rig.append(0, Batches.of(CompressionType.NONE, records(2))));
        List<Stored> expected = new ArrayList<>(read(0));
        expected.subList(4, 6).clear();
        garble(".shared", "value5;");

        assertThat(repair()).containsExactly(new OffsetLoss(idOf(0), 4, 6, OffsetLoss.Kind.LOST));
        assertThat(read(0)).isEqualTo(expected);
        assertThat(rig.disk.list(KEPT.resolve("segments"))).hasSize(2);
    }

    @Test
    void theRecordsAfterADamagedJournalEntryKeepTheirOffsets() throws IOException {
        open(1);
        IntStream.range(0, 4)
                .forEach(batch -> rig.append(0, Batches.idempotent(CompressionType.NONE, 7, 0, 2 * batch, records(2))));
        List<Stored> expected = new ArrayList<>(read(0));
        expected.subList(2, 4).clear();
        garble(".journal", "value3;");

        assertThat(repair()).containsExactly(new OffsetLoss(idOf(0), 2, 4, OffsetLoss.Kind.LOST));
        assertThat(read(0)).isEqualTo(expected);
    }

    @Test
    void withoutACheckpointTheRecordsAndTheirTransactionsComeFromTheSegments() throws IOException {
        open(1);
        for (int transaction = 1; transaction <= 40; transaction++) {
            rig.append(0, transaction, Batches.transactional(7, 0, 2 * (transaction - 1), records(2)));
            rig.end(7, 0, transaction, TransactionDecision.of(transaction % 3 != 0));
        }
        List<Stored> expected = read(0);
        List<AbortedTransaction> aborted = rig.partition(0).aborted().overlapping(0, Long.MAX_VALUE);
        rig.kill();
        rig.disk.files(".checkpoint.copy").forEach(rig.disk::remove);
        rig.disk.files(".checkpoint").forEach(rig.disk::remove);

        assertThat(repair()).noneMatch(loss -> loss.partition().equals(idOf(0)) && loss.fromOffset() < 120);
        assertThat(read(0)).isEqualTo(expected);
        assertThat(rig.partition(0).aborted().overlapping(0, Long.MAX_VALUE)).isEqualTo(aborted);
        assertThat(rig.partition(0).lastStableOffset()).isEqualTo(120);
    }

    @Test
    void aTransactionWhoseMarkerIsLostIsAbortedAndNotCommittedByTheNext() throws IOException {
        open(1);
        rig.append(0, 1, Batches.transactional(7, 0, 0, records(2)));
        rig.end(7, 0, 1, TransactionDecision.ABORT);
        rig.append(0, 2, Batches.transactional(7, 0, 2, records(2)));
        rig.end(7, 0, 2, TransactionDecision.COMMIT);
        // The producer's id and epoch, and the first transaction's number, as its marker has them.
        garble(
                ".journal",
                new String(
                        ByteBuffer.allocate(18)
                                .putLong(7)
                                .putShort((short) 0)
                                .putLong(1)
                                .array(),
                        StandardCharsets.ISO_8859_1));

        assertThat(repair()).contains(new OffsetLoss(idOf(0), 0, 2, OffsetLoss.Kind.ABORTED));
        assertThat(rig.partition(0).aborted().overlapping(0, 6))
                .extracting(AbortedTransaction::endOffset)
                .containsExactly(2L);
        assertThat(rig.partition(0).lastStableOffset()).isEqualTo(6);
    }

    @Test
    void aLostAbortMarkerIsWrittenAgain() throws IOException {
        open(1);
        rig.append(0, 1, Batches.transactional(7, 0, 0, records(2)));
        rig.end(7, 0, 1, TransactionDecision.ABORT);
        rig.fill(0, 40);
        rig.kill();
        rig.disk.remove(rig.disk.files("-0-0-0.log").get(0));
        repair();

        BatchHeader first = new BatchHeader(
                rig.fetch(rig.partition(0), 0, rig.partition(0).endOffset()).bytes(), 0);
        assertThat(first.baseOffset()).isEqualTo(2);
        assertThat(TransactionMarker.in(first.bytes(), TransactionNumber.NONE))
                .extracting(
                        TransactionMarker::decision, marker -> marker.producer().id())
                .containsExactly(TransactionDecision.ABORT, 7L);
    }
}
