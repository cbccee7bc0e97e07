package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TimestampLookups;
import dev.weir.log.partition.UnreadRecords;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.TransactionDecision;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Everything that was ever written to a compacted partition, by offset, and what may be missing of it. */
final class KeyedHistory {
    private enum Fate {
        OPEN,
        COMMITTED,
        ABORTED,
        MARKER
    }

    /** It was appended between the two times. A marker has no record. */
    private record Written(long producerId, SimpleRecord record, long sentMillis, long answeredMillis) {}

    private final List<Written> written = new ArrayList<>();
    private final List<Fate> fates = new ArrayList<>();

    long endOffset() {
        return written.size();
    }

    /** The producer id is -1 outside a transaction. */
    void appended(long producerId, List<SimpleRecord> records, long sentMillis, long nowMillis) {
        for (SimpleRecord record : records) {
            written.add(new Written(producerId, record, sentMillis, nowMillis));
            fates.add(producerId < 0 ? Fate.COMMITTED : Fate.OPEN);
        }
    }

    void ended(long producerId, TransactionDecision decision, long sentMillis) {
        for (int offset = 0; offset < written.size(); offset++) {
            if (fates.get(offset) == Fate.OPEN && written.get(offset).producerId() == producerId) {
                fates.set(offset, decision == TransactionDecision.COMMIT ? Fate.COMMITTED : Fate.ABORTED);
            }
        }
        written.add(new Written(producerId, null, sentMillis, sentMillis));
        fates.add(Fate.MARKER);
    }

    /** The latest committed offset of each key that a reader from the start should know of. */
    private Map<ByteBuffer, Integer> latest(PartitionLog log) {
        Map<ByteBuffer, Integer> latest = new HashMap<>();
        for (int offset = (int) log.startOffset(); offset < log.lastStableOffset(); offset++) {
            if (fates.get(offset) == Fate.COMMITTED) {
                latest.put(recordAt(offset).key(), offset);
            }
        }
        return latest;
    }

    /** What is left once compaction has done all that it can. The last record always is. */
    List<Integer> liveOffsets(PartitionLog log) {
        Stream<Integer> last = Stream.of(written.size() - 1).filter(offset -> offset >= log.startOffset());
        return Stream.concat(
                        latest(log).values().stream()
                                .filter(offset -> recordAt(offset).value() != null),
                        last)
                .distinct()
                .sorted()
                .toList();
    }

    private SimpleRecord recordAt(int offset) {
        return written.get(offset).record();
    }

    /** Returns the offsets that the log still holds. */
    List<Integer> check(LaneRig rig, PartitionLog log, CompactionPolicy policy) throws Exception {
        assertThat(log.endOffset()).isEqualTo(endOffset());
        List<Integer> present = read(rig, log, false);
        List<Integer> visible = read(rig, log, true);
        assertThat(visible)
                .as("what a read_committed consumer gets")
                .isEqualTo(present.stream()
                        .filter(offset -> offset < log.lastStableOffset() && fates.get(offset) == Fate.COMMITTED)
                        .toList());
        checkRemovals(log, Set.copyOf(present), policy, rig.lane.loop().nowMillis());
        checkLag(rig, log, visible, rig.simulation.random());
        checkTimes(log, present, rig.simulation.random());
        return present;
    }

    private void checkRemovals(PartitionLog log, Set<Integer> present, CompactionPolicy policy, long nowMillis) {
        Map<ByteBuffer, Integer> latest = latest(log);
        Set<ByteBuffer> keysSeen = new HashSet<>();
        for (int offset = (int) log.startOffset(); offset < endOffset(); offset++) {
            SimpleRecord record = recordAt(offset);
            Fate fate = fates.get(offset);
            if (present.contains(offset)) {
                if (fate == Fate.COMMITTED) {
                    keysSeen.add(record.key());
                }
                continue;
            }
            assertThat(offset).as("a removed offset").isLessThan((int) log.lastStableOffset());
            if (record != null && policy.minLagMillis() > 0) {
                assertThat(nowMillis - record.timestamp()).isGreaterThanOrEqualTo(policy.minLagMillis());
            }
            boolean isLatest = fate == Fate.COMMITTED && latest.get(record.key()) == offset;
            if (isLatest) {
                assertThat(record.value()).as("the value lost at %d", offset).isNull();
                assertThat(keysSeen).as("keys that outlive a tombstone").doesNotContain(record.key());
            }
            if (isLatest || fate == Fate.MARKER) {
                assertThat(nowMillis - written.get(offset).sentMillis())
                        .isGreaterThanOrEqualTo(policy.deleteRetentionMillis());
            }
        }
    }

    private void checkLag(LaneRig rig, PartitionLog log, List<Integer> visible, Random random) throws IOException {
        try (var search = new BacklogSearch(log, RetentionPolicy.FOREVER, log.rollPolicy(), rig.lane.time())) {
            checkLag(log, search, visible, random);
        }
    }

    private void checkLag(PartitionLog log, BacklogSearch search, List<Integer> visible, Random random)
            throws IOException {
        for (int i = 0; i < 12; i++) {
            long commit = random.nextLong(Math.max(0, log.startOffset() - 1), endOffset() + 2);
            List<Integer> unread =
                    visible.stream().filter(offset -> offset >= commit).toList();
            Optional<UnreadRecords> backlog = search.backlogFrom(commit);
            assertThat(backlog.map(UnreadRecords::records).orElse(0L)).isEqualTo(unread.size());
            if (!unread.isEmpty()) {
                Written first = written.get(unread.get(0));
                assertThat(backlog.orElseThrow().first().offset()).isEqualTo((long) unread.get(0));
                assertThat(backlog.orElseThrow().first().timestamp())
                        .isEqualTo(first.record().timestamp());
                assertThat(backlog.orElseThrow().firstAppendMillis())
                        .isBetween(first.sentMillis() - 100, first.answeredMillis());
            }
            assertThat(offsetOf(search.lastBefore(commit)))
                    .isEqualTo(
                            visible.stream().filter(offset -> offset < commit).max(Comparator.naturalOrder()));
        }
    }

    private void checkTimes(PartitionLog log, List<Integer> present, Random random) throws Exception {
        Optional<Integer> newest = present.stream()
                .min(Comparator.comparingLong((Integer offset) -> -timestampAt(offset))
                        .thenComparing(Comparator.naturalOrder()));
        assertThat(offsetOf(TimestampLookups.newest(log).call())).isEqualTo(newest);
        for (int i = 0; i < 5 && endOffset() > 0; i++) {
            long timestamp = timestampAt(random.nextInt(written.size()));
            assertThat(offsetOf(TimestampLookups.firstAtOrAfter(log, timestamp).call()))
                    .isEqualTo(present.stream()
                            .filter(offset -> timestampAt(offset) >= timestamp)
                            .findFirst());
        }
    }

    private long timestampAt(int offset) {
        SimpleRecord record = recordAt(offset);
        return record == null ? written.get(offset).sentMillis() : record.timestamp();
    }

    private static Optional<Integer> offsetOf(Optional<TimedOffset> record) {
        return record.map(found -> (int) found.offset());
    }

    /** Reads as Kafka's consumer does: it goes on after the last batch, and filters by each fetch's aborted list. */
    private List<Integer> read(LaneRig rig, PartitionLog log, boolean committed) throws IOException {
        List<Integer> offsets = new ArrayList<>();
        long limit = committed ? log.lastStableOffset() : log.endOffset();
        for (long next = log.startOffset(); next < limit; ) {
            LaneRig.Fetched fetched = rig.fetch(log, next, limit);
            Queue<AbortedTransaction> aborted = new ArrayDeque<>(
                    log.aborted().overlapping(next, fetched.span().nextOffset()));
            Set<Long> aborting = new HashSet<>();
            for (RecordBatch batch :
                    MemoryRecords.readableRecords(fetched.bytes()).batches()) {
                batch.ensureValid();
                while (!aborted.isEmpty() && aborted.peek().firstOffset() <= batch.lastOffset()) {
                    aborting.add(aborted.remove().producerId());
                }
                for (var record : batch) {
                    if (batch.isControlBatch() && ControlRecordType.parse(record.key()) == ControlRecordType.ABORT) {
                        aborting.remove(batch.producerId());
                    }
                    boolean hidden = batch.isControlBatch() || aborting.contains(batch.producerId());
                    if (record.offset() >= next && !(committed && hidden)) {
                        assertThat(batch.isControlBatch() ? null : new SimpleRecord(record))
                                .isEqualTo(recordAt((int) record.offset()));
                        offsets.add((int) record.offset());
                    }
                }
                assertThat(batch.nextOffset()).isGreaterThan(next);
                next = batch.nextOffset();
            }
        }
        return offsets;
    }

    static SimpleRecord record(long timestamp, String key, String value) {
        return new SimpleRecord(timestamp, key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }
}
