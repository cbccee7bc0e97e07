package dev.weir.broker.group.streams;

import dev.weir.broker.group.streams.StreamsTopology.Subtopology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Tasks as the wire lists them. */
final class TaskLists {
    private TaskLists() {}

    /** An entry for each subtopology that has tasks in this role, with their partitions in order. */
    static <T> List<T> of(
            Collection<Task> tasks,
            boolean standby,
            StreamsTopology topology,
            BiFunction<Subtopology, List<Integer>, T> entry) {
        Map<Integer, List<Integer>> partitions = new TreeMap<>();
        tasks.stream()
                .filter(task -> task.standby() == standby)
                .sorted()
                .forEach(task -> partitions
                        .computeIfAbsent(task.subtopology(), unused -> new ArrayList<>())
                        .add(task.partition()));
        return partitions.entrySet().stream()
                .map(each -> entry.apply(topology.subtopologies().get(each.getKey()), each.getValue()))
                .toList();
    }
}
