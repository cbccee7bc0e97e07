package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TimestampLookups;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.TransactionDecision;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches step from header to header. Whichever bit of one is flipped, they give the right answer or name the damage. */
class HeaderDamageTest {
    private static final RollPolicy ONE_SEGMENT = new RollPolicy(1 << 20, Long.MAX_VALUE);
    private static final CompactionPolicy COMPACT_AT_ONCE =
            new CompactionPolicy(0, 0, 0, Long.MAX_VALUE, Long.MAX_VALUE);
    private static final int RECORDS_PER_BATCH = 6;
    private static final int LEADER_EPOCH_AT = 12;

    private final LaneRig rig = LaneRig.withPartitions(2, ONE_SEGMENT);
    private Path file;

    /** No search can tell that a leader epoch has changed, nor that a batch has moved within the gap around it. */
    private IntPredicate isUncheckedByte = at -> at >= LEADER_EPOCH_AT && at < LEADER_EPOCH_AT + Integer.BYTES;

    private interface Question {
        Object ask() throws Exception;
    }

    /** Offsets 0 to 11 are plain, 12 to 17 aborted, 18 to 23 committed, 24 and 25 markers, 26 to 31 stamped, and 32 to 37 plain. */
    HeaderDamageTest() throws Exception {
        rig.append(0, Batches.of(CompressionType.NONE, recordsFrom(0)));
        rig.append(0, Batches.of(CompressionType.GZIP, recordsFrom(6)));
        rig.append(0, 1, Batches.transactional(6, 0, 0, recordsFrom(12)));
        rig.append(0, 1, Batches.transactional(7, 0, 0, recordsFrom(18)));
        rig.end(6, 0, 1, TransactionDecision.ABORT);
        rig.end(7, 0, 1, TransactionDecision.COMMIT);
        ByteBuffer stamped = Batches.of(CompressionType.GZIP, recordsFrom(26));
        var request =
                new AppendRequest(new PartitionId(LaneRig.TOPIC, 0), stamped, TimestampType.LOG_APPEND_TIME, false);
        rig.<Object>await(done -> rig.lane.append(request, done::accept));
        rig.append(0, Batches.of(CompressionType.NONE, recordsFrom(32)));
        // This makes the lane write its segments.
        rig.fill(1, 300);
        assertThat(rig.partition(0).lastStableOffset()).isEqualTo(38);
        file = rig.disk.files("-0-0-0.log").get(0);
    }

    private static List<SimpleRecord> recordsFrom(int offset) {
        // Compaction leaves every fourth record, and the last.
        return IntStream.range(offset, offset + RECORDS_PER_BATCH)
                .mapToObj(each ->
                        new SimpleRecord(1000L * each, new byte[] {(byte) (each % 4 == 0 ? each : -1)}, new byte[1]))
                .toList();
    }

    private List<Integer> batchPositions() {
        ByteBuffer bytes = rig.disk.contents().get(file);
        List<Integer> positions = new ArrayList<>();
        for (int at = FileKind.HEADER_BYTES; at < bytes.limit(); at += new BatchHeader(bytes, at).sizeInBytes()) {
            positions.add(at);
        }
        return positions;
    }

    private void assertNoFlipChangesTheAnswer(Question question) throws Exception {
        Object sound = question.ask();
        ByteBuffer bytes = rig.disk.contents().get(file);
        int named = 0;
        try (DiskFile handle = rig.disk.open(file)) {
            for (int batch : batchPositions()) {
                for (int bit = 0; bit < BatchHeader.BYTES * Byte.SIZE; bit++) {
                    int inHeader = bit / Byte.SIZE;
                    if (isUncheckedByte.test(inHeader)) {
                        continue;
                    }
                    int at = batch + inHeader;
                    handle.write(ByteBuffer.wrap(new byte[] {(byte) (bytes.get(at) ^ (1 << (bit % Byte.SIZE)))}), at);
                    try {
                        assertThat(question.ask())
                                .as("with bit %d of the batch at %d flipped", bit, batch)
                                .isEqualTo(sound);
                    } catch (DamagedFileException damage) {
                        assertThat(damage).hasMessageContaining(file + " is damaged at byte");
                        named++;
                    }
                    handle.write(bytes.slice(at, 1), at);
                }
            }
        }
        assertThat(named).isPositive();
    }

    private Question ofSearch(SearchQuestion question) {
        return () -> {
            try (var search =
                    new BacklogSearch(rig.partition(0), RetentionPolicy.FOREVER, ONE_SEGMENT, rig.lane.time())) {
                return question.ask(search);
            }
        };
    }

    private interface SearchQuestion {
        Object ask(BacklogSearch search) throws Exception;
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 6, 12, 15, 21, 25, 29, 37})
    void whatLiesBesideACommit(long commit) throws Exception {
        assertNoFlipChangesTheAnswer(ofSearch(search -> search.backlogFrom(commit)));
        assertNoFlipChangesTheAnswer(ofSearch(search -> search.lastBefore(commit)));
    }

    @ParameterizedTest
    @ValueSource(longs = {3000, 9000, 21_000, 36_000})
    void theOffsetOfATime(long timestamp) throws Exception {
        assertNoFlipChangesTheAnswer(() ->
                TimestampLookups.firstAtOrAfter(rig.partition(0), timestamp).call());
    }

    /** Markers and stamped records have the broker's time, which is the newest. */
    @ParameterizedTest
    @ValueSource(longs = {3, 32})
    void theNewestRecordAfterATrim(long start) throws Exception {
        rig.advanceStart(0, start);
        assertThat(TimestampLookups.newest(rig.partition(0))
                        .call()
                        .orElseThrow()
                        .offset())
                .isEqualTo(start < 32 ? 24 : 37);

        assertNoFlipChangesTheAnswer(
                () -> TimestampLookups.newest(rig.partition(0)).call());
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 9, 23, 37})
    void whatAReaderIsSent(long offset) throws Exception {
        List<Batches.Stored> sound = new ArrayList<>();
        readInto(sound, offset);
        assertNoFlipChangesTheAnswer(() -> {
            List<Batches.Stored> sent = new ArrayList<>();
            try {
                readInto(sent, offset);
            } finally {
                assertThat(sent).isEqualTo(sound.subList(0, sent.size()));
            }
            return sent;
        });
    }

    @Test
    void aBatchWithAWrongEpochIsNotSent() {
        rig.disk.flipBit(file, FileKind.HEADER_BYTES + LEADER_EPOCH_AT + 2);

        assertThatThrownBy(() -> firstBatchFetchedAt(0)).hasMessageContaining("has the wrong leader epoch");
    }

    private void readInto(List<Batches.Stored> records, long offset) throws Exception {
        for (long next = offset; next < 38; ) {
            LaneRig.Fetched fetched = rig.fetch(rig.partition(0), next, 38);
            records.addAll(Batches.decode(fetched.bytes()));
            next = fetched.span().nextOffset();
        }
    }

    private BatchHeader firstBatchFetchedAt(long offset) throws Exception {
        try (FileSlice slice = ((FileRead) rig.partition(0).read(offset, 38)).locate(0, true)) {
            ByteBuffer bytes = ByteBuffer.allocate(slice.span().sizeInBytes());
            slice.copy(bytes);
            return new BatchHeader(bytes, 0);
        }
    }

    @Test
    void afterCompaction() throws Exception {
        rig.onLoop(() -> rig.lane.replica().compact(topic -> Optional.of(COMPACT_AT_ONCE), 100_000));
        rig.simulation.settle();
        file = rig.disk.files("-0-0-1.log").get(0);
        isUncheckedByte = isUncheckedByte.or(at -> at == Long.BYTES - 1);

        for (long offset : new long[] {3, 9, 15, 25, 37}) {
            whatLiesBesideACommit(offset);
            theOffsetOfATime(1000 * offset);
            whatAReaderIsSent(offset);
        }
    }

    @Test
    void aConsumerCanSeekPastDamagedRecords() throws Exception {
        rig.disk.flipBit(file, FileKind.HEADER_BYTES + BatchHeader.BYTES + 3);

        assertThatThrownBy(() -> firstBatchFetchedAt(0)).hasMessageContaining(file + " is damaged at byte 8");
        assertThat(firstBatchFetchedAt(6).baseOffset()).isEqualTo(6);
    }
}
