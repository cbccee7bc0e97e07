package dev.weir.cluster.sim;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.MovePartitions;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.RecoveryOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * Changes the cluster as docs/operating/cluster.md says to, through whichever node is up. It gives an order again until it is taken, but
 * does not wait for it to be carried out, so changes overlap.
 */
final class Operator {
    private static final int MIN_NODES = 3;
    private static final int MAX_NODES = 5;
    private static final int RETRY_MILLIS = 250;

    /** Faults may hold anything up, so they stop after this long. */
    private static final int FAULTY_MILLIS = 10_000;

    private static final int TRIES_UNTIL_STUCK = 60;
    private static final int CALM_MILLIS = 60_000;

    /** Longer than a leader is looked for and its answer awaited, with a pause of the caller. */
    private static final int CALL_MILLIS = 45_000;

    private final SimCluster cluster;
    private final FaultInjector faults;
    private final Set<String> topics = new TreeSet<>();
    private final Set<Integer> removedAsLost = new TreeSet<>();
    private int lastNode;
    private String lastAnswer = "";

    Operator(SimCluster cluster, FaultInjector faults) {
        this.cluster = cluster;
        this.faults = faults;
    }

    void found(int nodes) throws IOException {
        IntStream.rangeClosed(1, nodes).forEach(cluster.members::add);
        while (lastNode < nodes) {
            cluster.install(++lastNode);
        }
        createTopic(3);
    }

    void createTopic(int replicas) {
        createTopic("topic" + topics.size(), 6, replicas);
    }

    void createTopic(String name, int partitions, int replicas) {
        insist("create " + name + " with " + replicas + " replicas", () -> {
            List<Errors> answer = call((run, done) ->
                    run.services().controller().createMissing(List.of(name), partitions, replicas, done));
            return List.of(Errors.NONE).equals(answer)
                    || List.of(Errors.TOPIC_ALREADY_EXISTS).equals(answer);
        });
        topics.add(name);
    }

    void add() throws IOException {
        if (cluster.members.size() == MAX_NODES) {
            remove();
        }
        int id = ++lastNode;
        cluster.members.add(id);
        cluster.install(id);
        order(ClusterChanges.ADD, () -> SimNode.addressOf(id).toString(), layout -> layout.node(id) != null);
    }

    /** Returns within moments of the new node being given lanes to found. */
    void beginToGrow() throws IOException {
        add();
        cluster.runUntil(() -> cluster.layout().lanes().stream().anyMatch(LaneRecord::founding), FAULTY_MILLIS);
        cluster.runFor(cluster.random.nextInt(20));
    }

    void remove() throws IOException {
        int id = spareMember();
        cluster.members.remove(id);
        order(ClusterChanges.REMOVE, () -> Integer.toString(id), layout -> isLeaving(layout, id));
    }

    void removeLost() throws IOException {
        int id = spareMember();
        loseDisk(id);
        cluster.members.remove(id);
        order(ClusterChanges.REMOVE_LOST, () -> id + alsoLost(), layout -> isLeaving(layout, id));
        removedAsLost.add(id);
    }

    void replace() throws IOException {
        int id = joinedMember();
        long lostDirectory = cluster.nodes.get(id).directory.directoryId();
        loseDisk(id);
        cluster.install(id);
        order(
                ClusterChanges.REPLACE,
                () -> SimNode.addressOf(id) + alsoLost(),
                layout -> layout.node(id).directoryId() != lostDirectory);
    }

    /** One survivor is cut off beforehand, so that the survivors' copies differ. */
    void loseMajority() throws IOException {
        while (cluster.members.size() < MAX_NODES && cluster.random.nextInt(3) > 0) {
            add();
        }
        awaitConvergence();
        List<Integer> nodes = new ArrayList<>(cluster.members);
        Collections.shuffle(nodes, cluster.random);
        List<Integer> lost = nodes.subList(cluster.random.nextInt(4) == 0 ? 1 : nodes.size() / 2, nodes.size());
        for (int other : nodes) {
            cluster.network.cut(nodes.get(0), other);
            cluster.network.cut(other, nodes.get(0));
        }
        faults.enable();
        cluster.runFor(cluster.random.nextInt(5000));
        for (int id : lost) {
            cluster.destroy(id);
        }
        cluster.safety.majorityLost();
        cluster.network.heal();

        List<Integer> early = lost.subList(0, cluster.random.nextInt(lost.size() + 1));
        for (int id : early) {
            cluster.install(id);
        }
        // After a try that broke off, the nodes that have taken the places of lost ones may be running.
        insist("recover without " + lost, () -> recover(Set.copyOf(lost)) || recover(Set.of()));
        cluster.runFor(cluster.random.nextInt(3000));
        for (int id : lost.subList(early.size(), lost.size())) {
            cluster.install(id);
        }
        awaitJoins();
    }

    private boolean recover(Set<Integer> lost) {
        Map<String, String> plan = askToRecover(new RecoveryOrder(lost, ""));
        return plan.containsKey(RecoveryOrder.PLAN)
                && (plan.keySet().stream().noneMatch(name -> name.startsWith(RecoveryOrder.LANE))
                        || askToRecover(new RecoveryOrder(lost, plan.get(RecoveryOrder.PLAN)))
                                .containsKey(RecoveryOrder.PLAN));
    }

    /** Of any node that runs, whether it serves or not. */
    private Map<String, String> askToRecover(RecoveryOrder order) {
        List<SimNode.Run> running = cluster.nodes.values().stream()
                .map(SimNode::run)
                .filter(Objects::nonNull)
                .toList();
        Map<String, String> answer = call(running, (run, done) -> {
            var unused = run.member
                    .recovery()
                    .submit(order.toString())
                    .thenAccept(entries -> done.accept(new TreeMap<>(entries)));
        });
        return answer == null ? Map.of() : answer;
    }

    /** Sends some partitions of a topic to any nodes, or calls their moves off. It may be refused, as a node may be leaving. */
    void reassign() {
        awaitJoins();
        String name = cluster.anyOf(topics);
        insist("reassign " + name, () -> {
            Topic topic = cluster.serving().stream()
                    .map(run -> run.member.catalog().topic(name))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (topic == null) {
                return false;
            }
            Map<Integer, List<Integer>> assignments = new TreeMap<>();
            for (int left = 3; left > 0; left--) {
                List<Integer> nodes = new ArrayList<>(cluster.members);
                Collections.shuffle(nodes, cluster.random);
                boolean cancels = cluster.random.nextInt(6) == 0;
                assignments.put(
                        cluster.random.nextInt(topic.lanes().size()),
                        cancels
                                ? List.of()
                                : List.copyOf(nodes.subList(
                                        0, name.startsWith("topic") && cluster.random.nextInt(3) == 0 ? 1 : 3)));
            }
            return move(topic, assignments);
        });
    }

    /** With no faults but those that are going on. */
    void moveCalmly(Topic topic, List<Integer> nodes) {
        Invariant.CONVERGES.require(repeat(() -> move(topic, Map.of(0, nodes)), CALM_MILLIS), () -> lastAnswer);
    }

    private boolean move(Topic topic, Map<Integer, List<Integer>> assignments) {
        ApiError answer = call((run, done) -> run.services()
                .controller()
                .change(
                        List.of(MovePartitions.toNodes(topic.id(), assignments)),
                        false,
                        results -> done.accept(results.get(0).error())));
        return answer != null && answer.isSuccess();
    }

    void rebalance() {
        insist("rebalance", () -> {
            ApiError answer =
                    call((run, done) -> run.member.operatorCalls().submit(ClusterChanges.REBALANCE, "", done));
            return answer != null && answer.isSuccess();
        });
    }

    void awaitConvergence() {
        faults.disable();
        cluster.trace.note("the faults stop");
        Convergence convergence = new Convergence(cluster, topics);
        Invariant.CONVERGES.require(
                repeat(() -> convergence.problems().isEmpty(), CALM_MILLIS),
                () -> convergence.problems().toString());
    }

    private List<Integer> lostMembers() {
        return removedAsLost.stream()
                .filter(id -> cluster.layout().node(id) != null)
                .toList();
    }

    private String alsoLost() {
        return lostMembers().stream().map(id -> " " + id).collect(Collectors.joining());
    }

    private static boolean isLeaving(ClusterLayout layout, int id) {
        return layout.node(id) == null || layout.node(id).leaving();
    }

    private int spareMember() throws IOException {
        if (cluster.members.size() == MIN_NODES) {
            add();
        }
        return joinedMember();
    }

    private int joinedMember() {
        awaitJoins();
        return cluster.anyOf(cluster.members);
    }

    private void awaitJoins() {
        insist(
                "wait for every node to join",
                () -> cluster.members.stream().allMatch(id -> {
                    NodeRecord node = cluster.layout().node(id);
                    return node != null
                            && node.directoryId()
                                    == cluster.nodes.get(id).directory.directoryId();
                }));
    }

    private void loseDisk(int id) throws IOException {
        insist("wait until a disk can be spared", () -> cluster.safety.mayLoseADisk(cluster.layout()));
        cluster.destroy(id);
    }

    /** An order that is refused when repeated may have been taken before, which the layout then shows. */
    private void order(String order, Supplier<String> argument, Predicate<ClusterLayout> shows) {
        insist(order + " " + argument.get(), () -> {
            ApiError answer = call((run, done) -> run.member.operatorCalls().submit(order, argument.get(), done));
            return answer != null
                    && (answer.isSuccess() || (answer.is(Errors.INVALID_REQUEST) && shows.test(cluster.layout())));
        });
    }

    private void insist(String what, BooleanSupplier attempt) {
        cluster.trace.note(what);
        faults.enable();
        if (!repeat(attempt, FAULTY_MILLIS)) {
            faults.disable();
            Invariant.CONVERGES.require(
                    repeat(attempt, CALM_MILLIS), () -> "cannot " + what + "; the last answer was " + lastAnswer);
        }
        faults.enable();
    }

    private boolean repeat(BooleanSupplier attempt, long limitMillis) {
        long deadline = cluster.simulation.elapsedMillis() + limitMillis;
        for (int tries = 1; !attempt.getAsBoolean(); tries++) {
            if (cluster.simulation.elapsedMillis() >= deadline) {
                return false;
            }
            cluster.runFor(RETRY_MILLIS);
            if (tries % TRIES_UNTIL_STUCK == 0) {
                recoverLostLanes();
            }
        }
        return true;
    }

    /** For a lane that was moving between a lost node and one that was down when the order came. */
    private void recoverLostLanes() {
        for (int id : lostMembers()) {
            this.<ApiError>call((run, done) ->
                    run.member.operatorCalls().submit(ClusterChanges.REMOVE_LOST, id + alsoLost(), done));
        }
        cluster.serving().stream()
                .findFirst()
                .map(SimNode.Run::view)
                .flatMap(view -> view.layout().lanes().stream()
                        .filter(lane -> lane.replicationFactor() == 1 && view.isLost(lane))
                        .findFirst())
                .ifPresent(lane -> this.<ApiError>call((run, done) -> run.member
                        .operatorCalls()
                        .submit(
                                ClusterChanges.RECOVER,
                                Integer.toString(lane.id().number()),
                                done)));
    }

    /** Null if no node serves, or the one that was asked has died. */
    private <T> @Nullable T call(BiConsumer<SimNode.Run, Consumer<T>> request) {
        return call(cluster.serving(), request);
    }

    private <T> @Nullable T call(List<SimNode.Run> among, BiConsumer<SimNode.Run, Consumer<T>> request) {
        if (among.isEmpty()) {
            return null;
        }
        SimNode.Run run = cluster.anyOf(among);
        List<T> answers = new ArrayList<>();
        run.process
                .blocking()
                .execute(() -> request.accept(run, answer -> {
                    answers.add(answer);
                    cluster.after(
                            0,
                            () -> Invariant.EVERY_CALL_ENDS.require(
                                    answers.size() == 1, () -> "it ended with " + answers));
                }));
        Invariant.EVERY_CALL_ENDS.require(
                cluster.runUntil(() -> !answers.isEmpty() || !run.process.isAlive(), CALL_MILLIS),
                () -> "node " + run.process.node + " has not answered");
        lastAnswer = answers.toString();
        cluster.trace.note("node " + run.process.node + " answers " + lastAnswer);
        return answers.isEmpty() ? null : answers.get(0);
    }
}
