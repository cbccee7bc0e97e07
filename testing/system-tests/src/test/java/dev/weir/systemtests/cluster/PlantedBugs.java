package dev.weir.systemtests.cluster;

import dev.weir.systemtests.cluster.Checker.Anomaly;
import dev.weir.systemtests.cluster.History.Fate;
import dev.weir.systemtests.cluster.History.Probe;
import dev.weir.systemtests.cluster.History.Read;
import dev.weir.systemtests.cluster.History.Write;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Changes a sound history into what a broker with one bug would have given. */
final class PlantedBugs {
    private PlantedBugs() {}

    static History plant(Anomaly bug, History sound) {
        History history = sound.copy();
        Write stored = first(history.writes(), write -> write.fate() == Fate.STORED && write.transaction() == 0);
        long pastTheEnd = Long.MAX_VALUE - 1;
        switch (bug) {
            case LOST_WRITE -> forget(history, stored);
            case DUPLICATE -> history.reads().add(new Read("late", stored.partition(), pastTheEnd, stored.value()));
            case TWO_VALUES_AT_ONE_OFFSET ->
                history.reads().add(new Read("late", stored.partition(), stored.offset(), -1));
            case ABORTED_READ -> {
                long aborted = first(history.writes(), write -> write.fate() == Fate.ABORTED && write.offset() >= 0)
                        .transaction();
                history.writes().stream()
                        .filter(write -> write.transaction() == aborted)
                        .forEach(write -> history.reads()
                                .add(new Read(
                                        "late " + write.value(),
                                        write.partition(),
                                        write.offset() >= 0 ? write.offset() : pastTheEnd - write.value(),
                                        write.value())));
            }
            case TORN_TRANSACTION -> {
                // Had its producer been told of the commit, this would be a lost write as well.
                Write part = first(history.writes(), write -> write.fate() == Fate.STORED && write.transaction() != 0);
                history.writes().remove(part);
                history.writes()
                        .add(new Write(
                                part.value(), part.partition(), part.offset(), part.transaction(), Fate.UNKNOWN));
                forget(history, part);
            }
            case OFFSET_WENT_BACKWARDS -> staleAnswer(history, History.Subject.END_OFFSET);
            case DELETED_RECORD_CAME_BACK -> staleAnswer(history, History.Subject.START_OFFSET);
        }
        return history;
    }

    private static void forget(History history, Write write) {
        history.reads().removeIf(read -> read.value() == write.value());
        History.Remains remains = history.remains().get(write.partition());
        NavigableMap<Long, Long> values = new TreeMap<>(remains.valueByOffset());
        values.remove(write.offset());
        history.remains()
                .put(write.partition(), new History.Remains(remains.startOffset(), remains.highestDeletion(), values));
    }

    /** The first answer about a partition is given again at the end, as by a leader that has been deposed. */
    private static void staleAnswer(History history, History.Subject subject) {
        Probe early = first(history.probes(), probe -> probe.subject() == subject);
        long floor = history.probes().stream()
                .filter(probe -> probe.subject() == subject && probe.partition().equals(early.partition()))
                .mapToLong(Probe::floor)
                .max()
                .orElseThrow();
        history.probes().add(new Probe(subject, early.partition(), floor, early.answer()));
    }

    private static <T> T first(Collection<T> items, Predicate<T> test) {
        return items.stream().filter(test).findFirst().orElseThrow();
    }
}
