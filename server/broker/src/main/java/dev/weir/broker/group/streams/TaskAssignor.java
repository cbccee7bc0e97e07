package dev.weir.broker.group.streams;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shares tasks out so that threads have equally many, and moves as few as that allows. A task that must move goes where its state
 * already is. Standby tasks go to other processes, with other values of the group's tags where there are any.
 */
final class TaskAssignor {
    /** How many of the least loaded processes are compared for a standby task, which bounds the time in a huge group. */
    private static final int CHOICES = 128;

    private static final Comparator<Instance> BY_LOAD =
            Comparator.comparingDouble(Instance::load).thenComparingInt(instance -> instance.number);

    private final Goal goal;
    private final StreamsTopology topology;
    private final List<Worker> workers = new ArrayList<>();
    private final Map<String, Instance> instances = new LinkedHashMap<>();

    /** The threads that have each task's state, the most advanced first. All these maps are keyed by the active task. */
    private final Map<Task, List<Worker>> warm = new HashMap<>();

    /** The processes that have been given a copy of each task. */
    private final Map<Task, List<Instance>> copies = new HashMap<>();

    /**
     * @param taskCounts by the place of the subtopology, and empty if nothing is to run
     * @param standbys for each task that has state
     * @param tags those client tags in which the copies of a task should differ
     */
    record Goal(List<Integer> taskCounts, int standbys, List<String> tags) {
        boolean has(Task task) {
            return task.subtopology() < taskCounts.size() && task.partition() < taskCounts.get(task.subtopology());
        }
    }

    /** @param offsets how far the local state of each task has come */
    record Candidate(String processId, Map<String, String> tags, Set<Task> previous, Map<Task, Long> offsets) {
        /** A task that ran before any record came leaves a directory with nothing in it. */
        Stream<Task> tasksWithState() {
            return offsets.entrySet().stream()
                    .filter(offset -> offset.getValue() > 0)
                    .map(Map.Entry::getKey);
        }
    }

    private static final class Instance {
        final int number;
        final Map<String, String> tags;
        final List<Worker> workers = new ArrayList<>();
        final NavigableSet<Worker> idlestFirst =
                new TreeSet<>(Comparator.<Worker>comparingInt(worker -> worker.tasks.size())
                        .thenComparingInt(worker -> worker.number));
        final Queue<Worker> withRoom = new ArrayDeque<>();
        int tasks;
        int standbyRoom;

        Instance(int number, Map<String, String> tags) {
            this.number = number;
            this.tags = tags;
        }

        double load() {
            return (double) tasks / workers.size();
        }
    }

    private static final class Worker {
        final int number;
        final Instance instance;
        final Candidate candidate;
        final List<Task> formerlyActive;
        final Set<Task> tasks = new HashSet<>();

        /** The share of its process's threads that come before it. Going by this takes the processes in turn. */
        double turn;

        int quota;

        Worker(int number, Instance instance, Candidate candidate, Goal goal) {
            this.number = number;
            this.instance = instance;
            this.candidate = candidate;
            formerlyActive = candidate.previous().stream()
                    .filter(task -> !task.standby() && goal.has(task))
                    .sorted()
                    .toList();
        }

        boolean hasRoom() {
            return tasks.size() < quota;
        }

        long progressIn(Task task) {
            return candidate.previous().contains(task.asStandby())
                            || candidate.previous().contains(task)
                    ? Long.MAX_VALUE
                    : candidate.offsets().getOrDefault(task, -1L);
        }
    }

    private TaskAssignor(Goal goal, StreamsTopology topology, List<Candidate> candidates) {
        this.goal = goal;
        this.topology = topology;
        for (Candidate candidate : candidates) {
            Instance instance = instances.computeIfAbsent(
                    candidate.processId(), unused -> new Instance(instances.size(), candidate.tags()));
            Worker worker = new Worker(workers.size(), instance, candidate, goal);
            workers.add(worker);
            instance.workers.add(worker);
            Stream.concat(candidate.previous().stream().map(Task::asActive), candidate.tasksWithState())
                    .distinct()
                    .filter(task -> goal.has(task) && hasState(task))
                    .forEach(task -> warm.computeIfAbsent(task, unused -> new ArrayList<>())
                            .add(worker));
        }
        warm.forEach((task, holders) -> holders.sort(Comparator.<Worker>comparingLong(worker -> worker.progressIn(task))
                .reversed()));
    }

    /** The tasks of each candidate, in their order. */
    static List<Set<Task>> assign(Goal goal, StreamsTopology topology, List<Candidate> candidates) {
        if (candidates.isEmpty()) {
            return List.of();
        }
        TaskAssignor assignor = new TaskAssignor(goal, topology, candidates);
        List<Task> tasks = new ArrayList<>();
        for (int place = 0; place < goal.taskCounts().size(); place++) {
            for (int partition = 0; partition < goal.taskCounts().get(place); partition++) {
                tasks.add(Task.active(place, partition));
            }
        }
        assignor.setQuotas(tasks.size());
        assignor.keepActives();
        assignor.placeActives(tasks);
        assignor.placeStandbys(tasks.stream().filter(assignor::hasState).toList());
        return assignor.workers.stream().map(worker -> worker.tasks).toList();
    }

    private boolean hasState(Task task) {
        return !topology.subtopologies().get(task.subtopology()).changelogs().isEmpty();
    }

    /** The tasks that do not divide evenly are spread over the processes, and within that stay with the threads that have them. */
    private void setQuotas(int tasks) {
        int even = tasks / workers.size();
        for (Instance instance : instances.values()) {
            instance.workers.sort(Comparator.comparing(worker -> worker.formerlyActive.size() <= even));
            for (int i = 0; i < instance.workers.size(); i++) {
                instance.workers.get(i).turn = (double) i / instance.workers.size();
            }
        }
        List<Worker> ranked = inTurn();
        for (int i = 0; i < ranked.size(); i++) {
            Worker worker = ranked.get(i);
            worker.quota = even + (i < tasks % workers.size() ? 1 : 0);
            if (worker.quota > worker.formerlyActive.size()) {
                worker.instance.withRoom.add(worker);
            }
        }
    }

    private List<Worker> inTurn() {
        return workers.stream()
                .sorted(Comparator.<Worker>comparingDouble(worker -> worker.turn)
                        .thenComparingInt(worker -> -worker.formerlyActive.size()))
                .toList();
    }

    /** A thread with too many gives up those whose state is also where there is room, and otherwise some of each subtopology. */
    private void keepActives() {
        for (Worker worker : workers) {
            Map<Boolean, List<Task>> byMobility = worker.formerlyActive.stream()
                    .filter(task -> !copies.containsKey(task))
                    .collect(Collectors.partitioningBy(task -> warm.getOrDefault(task, List.of()).stream()
                            .anyMatch(other ->
                                    !other.instance.equals(worker.instance) && !other.instance.withRoom.isEmpty())));
            Stream.of(false, true)
                    .flatMap(mobile -> interleaved(requireNonNull(byMobility.get(mobile))))
                    .limit(worker.quota)
                    .forEachOrdered(task -> give(worker, task));
        }
    }

    /** Every beginning of the result has about the same share of each subtopology's tasks. */
    private static Stream<Task> interleaved(List<Task> tasks) {
        Map<Task, Double> ranks = new HashMap<>();
        for (List<Task> alike :
                tasks.stream().collect(Collectors.groupingBy(Task::subtopology)).values()) {
            for (int i = 0; i < alike.size(); i++) {
                ranks.put(alike.get(i), (i + 0.5) / alike.size());
            }
        }
        return tasks.stream().sorted(Comparator.comparing(task -> requireNonNull(ranks.get(task))));
    }

    private void placeActives(List<Task> tasks) {
        for (Task task : tasks) {
            if (!copies.containsKey(task)) {
                warm.getOrDefault(task, List.of()).stream()
                        .flatMap(holder -> threadWithRoomBeside(holder).stream())
                        .findFirst()
                        .ifPresent(worker -> give(worker, task));
            }
        }
        Queue<Worker> next =
                inTurn().stream().filter(Worker::hasRoom).collect(Collectors.toCollection(ArrayDeque::new));
        for (Task task : tasks) {
            if (!copies.containsKey(task)) {
                Worker worker = next.remove();
                give(worker, task);
                if (worker.hasRoom()) {
                    next.add(worker);
                }
            }
        }
    }

    /** The thread itself, or else another of its process, since they share their state directory. */
    private static Optional<Worker> threadWithRoomBeside(Worker holder) {
        if (holder.hasRoom()) {
            return Optional.of(holder);
        }
        Queue<Worker> others = holder.instance.withRoom;
        while (!others.isEmpty() && !others.element().hasRoom()) {
            others.remove();
        }
        return Optional.ofNullable(others.peek());
    }

    private void placeStandbys(List<Task> tasks) {
        int standbys = Math.min(goal.standbys(), instances.size() - 1);
        NavigableSet<Instance> idlestFirst = new TreeSet<>(BY_LOAD);
        for (Instance instance : instances.values()) {
            instance.standbyRoom =
                    (int) Math.ceil((double) tasks.size() * standbys * instance.workers.size() / workers.size());
            instance.idlestFirst.addAll(instance.workers);
            idlestFirst.add(instance);
        }
        // Those that stay are counted first, so that the new ones can even out what remains.
        for (boolean mayMove : List.of(false, true)) {
            for (Task task : tasks) {
                while (copiesOf(task).size() <= standbys) {
                    Instance cold = bestPlaceFor(task, idlestFirst);
                    boolean movingHelps = !mayMove || cold.standbyRoom > 0;
                    Optional<Worker> holder = warm.getOrDefault(task, List.of()).stream()
                            .filter(worker -> (worker.instance.standbyRoom > 0 || !movingHelps)
                                    && !copiesOf(task).contains(worker.instance)
                                    && tagsShared(task, worker.instance) <= tagsShared(task, cold))
                            .findFirst();
                    if (holder.isEmpty() && !mayMove) {
                        break;
                    }
                    Instance instance = holder.map(worker -> worker.instance).orElse(cold);
                    Worker worker = holder.filter(
                                    same -> same.candidate.previous().contains(task.asStandby()))
                            .orElseGet(instance.idlestFirst::first);
                    idlestFirst.remove(instance);
                    instance.idlestFirst.remove(worker);
                    give(worker, task.asStandby());
                    instance.standbyRoom--;
                    instance.idlestFirst.add(worker);
                    idlestFirst.add(instance);
                }
            }
        }
    }

    /** Tags count for more than a fair share. A copy beyond the share would be moved again by the next assignment. */
    private Instance bestPlaceFor(Task task, NavigableSet<Instance> idlestFirst) {
        Instance best = null;
        long lowest = Long.MAX_VALUE;
        Iterator<Instance> next = idlestFirst.iterator();
        for (int seen = 0; seen < CHOICES && lowest > 0 && next.hasNext(); seen++) {
            Instance instance = next.next();
            long cost = copiesOf(task).contains(instance)
                    ? Long.MAX_VALUE
                    : 2 * tagsShared(task, instance) + (instance.standbyRoom > 0 ? 0 : 1);
            if (cost < lowest) {
                best = instance;
                lowest = cost;
            }
        }
        return requireNonNull(best);
    }

    /** In how many tags the process is like one that has the task already. A missing tag is like any. */
    private long tagsShared(Task task, Instance instance) {
        return goal.tags().stream()
                .filter(tag -> {
                    String value = instance.tags.get(tag);
                    return value == null
                            || copiesOf(task).stream().anyMatch(other -> value.equals(other.tags.get(tag)));
                })
                .count();
    }

    private List<Instance> copiesOf(Task task) {
        return requireNonNull(copies.get(task));
    }

    private void give(Worker worker, Task task) {
        worker.tasks.add(task);
        worker.instance.tasks++;
        copies.computeIfAbsent(task.asActive(), unused -> new ArrayList<>(2)).add(worker.instance);
    }
}
