package dev.weir.broker.group.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.group.streams.TaskAssignor.Candidate;
import dev.weir.broker.group.streams.TaskAssignor.Goal;
import dev.weir.broker.testing.StreamsRequests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TaskAssignorTest {
    private static final StreamsTopology TOPOLOGY = StreamsTopology.of(StreamsRequests.topology("source"));

    private static Candidate newcomer(int process) {
        return new Candidate("process" + process, Map.of("zone", "zone" + process % 3), Set.of(), Map.of());
    }

    private static List<Candidate> reassign(Goal goal, List<Candidate> candidates) {
        List<Set<Task>> shares = TaskAssignor.assign(goal, TOPOLOGY, candidates);
        return IntStream.range(0, shares.size())
                .mapToObj(i -> new Candidate(
                        candidates.get(i).processId(), candidates.get(i).tags(), shares.get(i), Map.of()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static List<Task> activeOf(Candidate candidate) {
        return candidate.previous().stream().filter(task -> !task.standby()).toList();
    }

    private static Map<Task, List<Candidate>> copiesOf(List<Candidate> candidates) {
        Map<Task, List<Candidate>> copies = new HashMap<>();
        candidates.forEach(each -> each.previous()
                .forEach(task -> copies.computeIfAbsent(task.asActive(), unused -> new ArrayList<>())
                        .add(each)));
        return copies;
    }

    private static boolean hasTooManyStandbys(String processId, List<Candidate> threads) {
        List<Candidate> own = threads.stream()
                .filter(each -> each.processId().equals(processId))
                .toList();
        return standbysOf(own) > Math.ceil((double) standbysOf(threads) * own.size() / threads.size());
    }

    private static long standbysOf(List<Candidate> threads) {
        return threads.stream()
                .flatMap(each -> each.previous().stream())
                .filter(Task::standby)
                .count();
    }

    @Test
    void sharesAreWholeEvenAndStableAsThreadsComeAndGo() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed * 7919L);
            Goal goal = new Goal(List.of(1 + random.nextInt(12), 1 + random.nextInt(12)), random.nextInt(3), List.of());
            int tasks = goal.taskCounts().get(0) + goal.taskCounts().get(1);
            List<Candidate> threads = new ArrayList<>();
            for (int change = 0; change < 12; change++) {
                if (threads.size() > 1 && random.nextInt(3) == 0) {
                    threads.remove(random.nextInt(threads.size()));
                } else {
                    threads.add(newcomer(random.nextInt(4)));
                }
                threads = reassign(goal, threads);

                int even = tasks / threads.size();
                long processes =
                        threads.stream().map(Candidate::processId).distinct().count();
                assertThat(threads.stream().flatMap(each -> activeOf(each).stream()))
                        .as("seed %d", seed)
                        .hasSize(tasks)
                        .doesNotHaveDuplicates();
                assertThat(threads)
                        .as("seed %d", seed)
                        .allSatisfy(each -> assertThat(activeOf(each)).hasSizeBetween(even, even + 1));
                copiesOf(threads)
                        .forEach((task, holders) -> assertThat(holders.stream().map(Candidate::processId))
                                .doesNotHaveDuplicates()
                                .hasSize(task.subtopology() == 0 ? 1 : (int) Math.min(processes, 1 + goal.standbys())));
                List<Candidate> again = reassign(goal, threads);
                for (int i = 0; i < threads.size(); i++) {
                    Candidate thread = threads.get(i);
                    assertThat(again.get(i).previous())
                            .as("seed %d, assigned again", seed)
                            .containsAll(
                                    hasTooManyStandbys(thread.processId(), threads)
                                            ? activeOf(thread)
                                            : thread.previous());
                }
            }
        }
    }

    @Test
    void onlyTheNewcomersShareMoves() {
        Goal goal = new Goal(List.of(12, 12), 0, List.of());
        List<Candidate> before = reassign(goal, List.of(newcomer(0), newcomer(1), newcomer(2)));

        List<Candidate> after = reassign(
                goal, Stream.concat(before.stream(), Stream.of(newcomer(3))).toList());

        IntStream.range(0, 3)
                .forEach(i -> assertThat(after.get(i).previous())
                        .hasSize(6)
                        .isSubsetOf(before.get(i).previous()));
        assertThat(after.get(3).previous())
                .filteredOn(task -> task.subtopology() == 1)
                .hasSize(3);
    }

    @Test
    void aTaskGoesToTheProcessWhoseStateIsFurthest() {
        Task task = Task.active(1, 0);
        List<Candidate> candidates = Stream.of(5L, 900L, 70L)
                .map(offset -> new Candidate("process" + offset, Map.of(), Set.of(), Map.of(task, offset)))
                .toList();

        assertThat(TaskAssignor.assign(new Goal(List.of(3, 3), 0, List.of()), TOPOLOGY, candidates)
                        .get(1))
                .contains(task);
    }

    @Test
    void anEmptyStateDirectoryDrawsNoTask() {
        Goal goal = new Goal(List.of(1, 3), 0, List.of());
        Candidate alone = reassign(goal, List.of(newcomer(0))).get(0);
        Map<Task, Long> offsets = Map.of(Task.active(1, 0), 50L, Task.active(1, 1), 0L, Task.active(1, 2), 0L);

        assertThat(reassign(goal, List.of(alone, new Candidate("back", Map.of(), Set.of(), offsets)))
                        .get(1)
                        .previous())
                .contains(Task.active(1, 0));
    }

    @Test
    @Timeout(20)
    void theCopiesOfEachTaskAreInDifferentZonesInALargeGroup() {
        Goal goal = new Goal(List.of(10_000, 10_000), 2, List.of("zone"));

        List<Candidate> threads = reassign(
                goal, IntStream.range(0, 1200).mapToObj(i -> newcomer(i % 300)).toList());

        assertThat(copiesOf(threads).entrySet())
                .filteredOn(copies -> copies.getKey().subtopology() == 1)
                .hasSize(10_000)
                .allMatch(copies -> copies.getValue().stream()
                                .map(Candidate::tags)
                                .distinct()
                                .count()
                        == 3);
    }
}
