package dev.weir.cluster.sim;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Strikes at seeded moments, so that faults overlap. Each ends by itself within a few election timeouts. */
final class FaultInjector {
    private static final int MAX_MILLIS = 4 * SimNode.ELECTION_TIMEOUT_MILLIS;

    private final SimCluster cluster;
    private final Random random;
    private final int maxGapMillis;
    private final List<Consumer<SimNode>> faults = List.of(
            this::crash,
            this::crash,
            this::restart,
            this::pause,
            this::isolate,
            this::cutOneRoute,
            this::delay,
            this::resetConnections);
    private boolean enabled;

    FaultInjector(SimCluster cluster) {
        this.cluster = cluster;
        random = cluster.random;
        maxGapMillis = random.nextInt(1000, 6000);
        scheduleNext();
    }

    /** Also strikes within the next moments, since the steps of a change are over quickly. */
    void enable() {
        enabled = true;
        cluster.after(random.nextInt(random.nextBoolean() ? 30 : 600), this::strike);
    }

    void disable() {
        enabled = false;
    }

    private void scheduleNext() {
        cluster.after(random.nextInt(maxGapMillis), () -> {
            scheduleNext();
            strike();
        });
    }

    private void strike() {
        SimNode node = cluster.anyOf(cluster.nodes.values());
        if (enabled && node.run() != null) {
            cluster.anyOf(faults).accept(node);
        }
    }

    private void crash(SimNode node) {
        node.kill(random.nextBoolean());
        later(node::start);
    }

    private void restart(SimNode node) {
        if (node.serves()) {
            node.stop();
            cluster.after(MAX_MILLIS + 1, node::start);
        }
    }

    private void pause(SimNode node) {
        cluster.trace.note("node " + node.id + " pauses");
        SimProcess process = node.run().process;
        process.pause(true);
        later(() -> process.pause(false));
    }

    private void isolate(SimNode node) {
        cluster.trace.note("node " + node.id + " is cut off");
        for (int other : cluster.nodes.keySet()) {
            cluster.network.cut(node.id, other);
            cluster.network.cut(other, node.id);
        }
        later(cluster.network::heal);
    }

    private void cutOneRoute(SimNode node) {
        int other = cluster.anyOf(cluster.nodes.keySet());
        cluster.trace.note("nothing gets from node " + node.id + " to node " + other);
        cluster.network.cut(node.id, other);
        later(cluster.network::heal);
    }

    private void delay(SimNode unused) {
        int millis = random.nextInt(10, SimNode.ELECTION_TIMEOUT_MILLIS);
        cluster.trace.note("frames take up to " + millis + " ms");
        cluster.network.delayUpTo(millis);
        later(cluster.network::heal);
    }

    private void resetConnections(SimNode unused) {
        cluster.trace.note("connections are reset");
        cluster.network.resetSomeConnections();
    }

    private void later(Runnable recovery) {
        cluster.after(random.nextInt(MAX_MILLIS), recovery);
    }
}
