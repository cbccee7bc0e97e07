package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.UnreadRecords;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.TransactionDecision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Interleaved transactions, deletes and power loss in one partition, against a list of its records. */
class ReadCommittedTest {
    private static final int PRODUCERS = 3;

    private final List<Entry> log = new ArrayList<>();
    private final Transaction[] open = new Transaction[PRODUCERS];
    private final int[] sequences = new int[PRODUCERS];
    private final List<Transaction> aborted = new ArrayList<>();

    private LaneRig rig;
    private Random random;
    private long transactions;
    private int start;

    static LongStream seeds() {
        return LongStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsCountsAndTheAbortedListAgreeWithAScan(long seed) throws Exception {
        rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        random = new Random(seed);
        for (int step = 0; step < 250; step++) {
            act();
            check();
        }
        assertThat(aborted).isNotEmpty();
    }

    private void act() throws IOException {
        int producer = random.nextInt(PRODUCERS);
        int choice = random.nextInt(100);
        rig.simulation.advance(random.nextInt(80));
        if (choice < 55) {
            write(producer);
        } else if (choice < 70) {
            rig.append(0, Batches.of(CompressionType.GZIP, records(null)));
        } else if (choice < 95 && open[producer] != null) {
            end(producer, TransactionDecision.of(random.nextBoolean()));
        } else if (choice >= 98) {
            start += random.nextInt(log.size() - start + 1);
            rig.advanceStart(0, start);
        } else if (choice >= 96) {
            rig.restartAfterPowerLoss();
        }
    }

    private void write(int producer) {
        if (open[producer] == null) {
            open[producer] = new Transaction(producer, ++transactions, log.size());
        }
        List<SimpleRecord> records = records(open[producer]);
        rig.append(0, open[producer].number, Batches.transactional(producer, 0, sequences[producer], records));
        sequences[producer] += records.size();
    }

    private List<SimpleRecord> records(Transaction transaction) {
        List<SimpleRecord> records = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            long timestamp = random.nextInt(1_000_000);
            records.add(Batches.record(timestamp, "v".repeat(random.nextInt(60))));
            log.add(new Entry(log.size(), timestamp, rig.lane.loop().nowMillis(), transaction, false));
        }
        return records;
    }

    private void end(int producer, TransactionDecision decision) {
        Transaction transaction = open[producer];
        open[producer] = null;
        transaction.markerOffset = log.size();
        if (decision == TransactionDecision.ABORT) {
            aborted.add(transaction);
        }
        log.add(new Entry(log.size(), 0, 0, transaction, true));
        rig.end(producer, 0, transaction.number, decision);
    }

    private void check() throws Exception {
        PartitionLog partition = rig.partition(0);
        long firstOpen = Arrays.stream(open)
                .filter(Objects::nonNull)
                .mapToLong(transaction -> transaction.firstOffset)
                .min()
                .orElse(log.size());
        int stable = (int) Math.max(start, firstOpen);
        assertThat(partition.endOffset()).isEqualTo(log.size());
        assertThat(partition.lastStableOffset()).isEqualTo(stable);
        assertThat(partition.aborted().size())
                .isEqualTo(aborted.stream()
                        .filter(transaction -> transaction.markerOffset >= start)
                        .count());
        if (random.nextInt(10) == 0) {
            assertThat(rig.readUpTo(partition, stable)).hasSize(stable - start);
        }
        List<Entry> visible = log.subList(start, stable).stream()
                .filter(entry -> !entry.isMarker() && !aborted.contains(entry.transaction()))
                .toList();
        try (var search =
                new BacklogSearch(partition, RetentionPolicy.FOREVER, LaneRig.SMALL_SEGMENTS, rig.lane.time())) {
            for (int probe = 0; probe < 3; probe++) {
                int offset = start - 1 + random.nextInt(log.size() - start + 3);
                checkBacklog(search, offset, visible);
                checkLastBefore(search, offset, visible);
                checkAbortedList(partition, Math.max(start, offset));
            }
        }
    }

    private static void checkBacklog(BacklogSearch search, int offset, List<Entry> visible) throws Exception {
        List<Entry> unread =
                visible.stream().filter(entry -> entry.offset() >= offset).toList();
        Optional<UnreadRecords> backlog = search.backlogFrom(offset);
        assertThat(backlog.map(UnreadRecords::records).orElse(0L)).isEqualTo(unread.size());
        backlog.ifPresent(found -> {
            Entry first = unread.get(0);
            assertThat(found.first().offset()).isEqualTo(first.offset());
            assertThat(found.first().timestamp()).isEqualTo(first.timestamp());
            assertThat(found.firstAppendMillis()).isBetween(first.appendMillis() - 100, first.appendMillis());
        });
    }

    private static void checkLastBefore(BacklogSearch search, int offset, List<Entry> visible) throws Exception {
        assertThat(search.lastBefore(offset).map(found -> List.of(found.offset(), found.timestamp())))
                .isEqualTo(visible.stream()
                        .filter(entry -> entry.offset() < offset)
                        .reduce((earlier, later) -> later)
                        .map(entry -> List.of(entry.offset(), entry.timestamp())));
    }

    private void checkAbortedList(PartitionLog partition, long from) {
        long to = from + 1 + random.nextInt(40);
        assertThat(partition.aborted().overlapping(from, to).stream()
                        .map(found -> List.of(found.producerId(), found.firstOffset()))
                        .toList())
                .isEqualTo(aborted.stream()
                        .filter(transaction -> transaction.markerOffset >= from && transaction.firstOffset < to)
                        .sorted(Comparator.comparingLong(transaction -> transaction.firstOffset))
                        .map(transaction -> List.of(transaction.producerId, transaction.firstOffset))
                        .toList());
    }

    private record Entry(long offset, long timestamp, long appendMillis, Transaction transaction, boolean isMarker) {}

    private static final class Transaction {
        final long producerId;
        final long number;
        final long firstOffset;
        long markerOffset;

        Transaction(long producerId, long number, long firstOffset) {
            this.producerId = producerId;
            this.number = number;
            this.firstOffset = firstOffset;
        }
    }
}
