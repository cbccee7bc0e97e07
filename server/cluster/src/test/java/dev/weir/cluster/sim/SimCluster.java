package dev.weir.cluster.sim;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.raft.ModelFiles;
import dev.weir.cluster.raft.ModelStore;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.FakeArchive;
import dev.weir.log.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/** Nodes on one thread, in an order that the seed chooses. Time passes only inside the methods that run it. */
final class SimCluster implements AutoCloseable {
    final Simulation simulation;
    final Random random;
    final Trace trace;
    final SimNetwork network;
    final SafetyChecks safety = new SafetyChecks(this);
    final ModelStore.Shared groups;

    /** The machines that have a disk, by node id. */
    final NavigableMap<Integer, SimNode> nodes = new TreeMap<>();

    /** The nodes that the operator wants. */
    final NavigableSet<Integer> members = new TreeSet<>();

    private final Path directory;
    private final Loop world;
    private ClusterLayout layout = ClusterLayout.EMPTY;
    private long layoutIndex;

    SimCluster(long seed, Path directory) {
        this.directory = directory;
        simulation = new Simulation(seed);
        random = simulation.random();
        groups = new ModelStore.Shared(safety::committed, new FakeArchive(simulation.background()));
        trace = new Trace(simulation);
        network = new SimNetwork(simulation, trace);
        world = simulation.newLoop();
    }

    /** Starts a machine with an empty disk. */
    void install(int id) throws IOException {
        SimNode node = new SimNode(this, id, Files.createTempDirectory(directory, "node"));
        nodes.put(id, node);
        node.start();
    }

    void destroy(int id) throws IOException {
        trace.note("node " + id + " loses its disk");
        try (SimNode node = nodes.remove(id)) {
            node.retire(random.nextBoolean());
            safety.diskLost(node);
        }
    }

    <T> T anyOf(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }

    List<SimNode.Run> serving() {
        return nodes.values().stream().filter(SimNode::serves).map(SimNode::run).toList();
    }

    /** The newest that a node has shown when asked. */
    ClusterLayout layout() {
        for (SimNode.Run run : serving()) {
            long index = run.view().report(run.process.node).metadataIndex();
            if (index > layoutIndex) {
                layoutIndex = index;
                layout = run.view().layout();
            }
        }
        return layout;
    }

    /** The action runs outside every process. */
    void after(long millis, Runnable action) {
        world.schedule(millis, action);
    }

    void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    /** Returns false if the time was up first. The condition is asked after every step. */
    boolean runUntil(BooleanSupplier done, long limitMillis) {
        long deadline = simulation.elapsedMillis() + limitMillis;
        after(limitMillis, () -> {});
        while (!done.getAsBoolean()) {
            if (simulation.step()) {
                safety.check();
            } else if (simulation.elapsedMillis() < deadline) {
                simulation.skipToNextAlarm();
            } else {
                return false;
            }
        }
        return true;
    }

    /** For whoever reads a failure. */
    String describe() {
        StringBuilder text =
                new StringBuilder(trace.lastLines()).append("\nThe layout is ").append(layout().nodes());
        for (LaneRecord lane : layout.lanes()) {
            text.append('\n').append(lane);
            nodes.values().stream()
                    .filter(node -> node.disk.containsKey(lane.id()))
                    .forEach(node -> {
                        ModelFiles files = node.disk.get(lane.id());
                        text.append("\n  %s has %d entries, to term %d, and names %s"
                                .formatted(
                                        files.member,
                                        files.last().index(),
                                        files.last().term(),
                                        files.last().members()));
                    });
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        trace.close();
        for (SimNode node : nodes.values()) {
            node.close();
        }
    }
}
