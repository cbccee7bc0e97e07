package dev.weir.systemtests.cluster;

import dev.weir.systemtests.cluster.History.Fate;
import dev.weir.systemtests.cluster.History.Read;
import dev.weir.systemtests.cluster.History.Write;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Finds what must never be in a {@link History}. Nothing is deleted in one before some reader has had it. */
final class Checker {
    enum Anomaly {
        LOST_WRITE,
        DUPLICATE,
        TWO_VALUES_AT_ONE_OFFSET,
        ABORTED_READ,
        TORN_TRANSACTION,
        OFFSET_WENT_BACKWARDS,
        DELETED_RECORD_CAME_BACK
    }

    private record Place(TopicPartition partition, long offset) {}

    private final History history;
    private final Map<Anomaly, List<String>> found = new EnumMap<>(Anomaly.class);
    private final Map<Place, Long> valueAt = new HashMap<>();
    private final Map<Long, Place> placeOf = new HashMap<>();
    private final Set<Long> everRead = new HashSet<>();

    private Checker(History history) {
        this.history = history;
    }

    /** With a few examples of each. */
    static Map<Anomaly, List<String>> anomaliesIn(History history) {
        Checker checker = new Checker(history);
        checker.checkReads();
        checker.checkWrites();
        checker.checkProbes();
        return checker.found;
    }

    private void report(Anomaly anomaly, Object example) {
        List<String> examples = found.computeIfAbsent(anomaly, unused -> new ArrayList<>());
        if (examples.size() < 5) {
            examples.add(example.toString());
        }
    }

    private void checkReads() {
        Map<List<Object>, Long> positions = new HashMap<>();
        for (Read read : history.reads()) {
            Long before = positions.put(List.of(read.reader(), read.partition()), read.offset());
            if (before != null && before >= read.offset()) {
                report(Anomaly.OFFSET_WENT_BACKWARDS, read + " after offset " + before);
            }
            seen(new Place(read.partition(), read.offset()), read.value());
        }
        history.remains().forEach((partition, remains) -> {
            remains.valueByOffset().forEach((offset, value) -> seen(new Place(partition, offset), value));
            if (remains.startOffset() > remains.highestDeletion()) {
                report(
                        Anomaly.LOST_WRITE,
                        partition + " starts at " + remains.startOffset() + ", which nobody asked for");
            }
        });
    }

    private void seen(Place place, long value) {
        everRead.add(value);
        put(place, value);
    }

    private void put(Place place, long value) {
        Long other = valueAt.putIfAbsent(place, value);
        if (other != null && other != value) {
            report(Anomaly.TWO_VALUES_AT_ONE_OFFSET, place + " has " + other + " and " + value);
        }
        Place elsewhere = placeOf.putIfAbsent(value, place);
        if (elsewhere != null && !elsewhere.equals(place)) {
            report(Anomaly.DUPLICATE, value + " is at " + elsewhere + " and at " + place);
        }
    }

    private void checkWrites() {
        Map<Long, Set<Boolean>> presenceByTransaction = new HashMap<>();
        for (Write write : history.writes()) {
            if (write.offset() >= 0) {
                put(new Place(write.partition(), write.offset()), write.value());
            }
            boolean wasRead = everRead.contains(write.value());
            if (write.fate() == Fate.ABORTED && wasRead) {
                report(Anomaly.ABORTED_READ, write);
            }
            if ((write.fate() == Fate.STORED || wasRead) && write.fate() != Fate.ABORTED && !survives(write)) {
                report(Anomaly.LOST_WRITE, write);
            }
            if (write.transaction() != 0) {
                presenceByTransaction
                        .computeIfAbsent(write.transaction(), unused -> new HashSet<>())
                        .add(wasRead);
            }
        }
        presenceByTransaction.forEach((transaction, presence) -> {
            if (presence.size() > 1) {
                report(Anomaly.TORN_TRANSACTION, "transaction " + transaction);
            }
        });
    }

    private boolean survives(Write write) {
        History.Remains remains = history.remains().get(write.partition());
        Place place = placeOf.get(write.value());
        return everRead.contains(write.value())
                && (place.offset() < remains.startOffset()
                        || remains.valueByOffset().containsKey(place.offset()));
    }

    private void checkProbes() {
        for (History.Probe probe : history.probes()) {
            if (probe.answer() < probe.floor()) {
                report(
                        switch (probe.subject()) {
                            case END_OFFSET, COMMITTED_OFFSET -> Anomaly.OFFSET_WENT_BACKWARDS;
                            case START_OFFSET, FETCHED_OFFSET -> Anomaly.DELETED_RECORD_CAME_BACK;
                        },
                        probe);
            }
        }
    }
}
