package dev.weir.embedded;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Nodes of one Raft cluster, all in this JVM, on free loopback ports and in a temporary directory. They are numbered
 * from 1. A node that is stopped keeps its data and its address.
 *
 * <pre>{@code
 * try (var cluster = WeirCluster.start()) {
 *     properties.put("bootstrap.servers", cluster.bootstrapServers());
 *     cluster.stopNode(2);
 * }
 * }</pre>
 */
public final class WeirCluster implements AutoCloseable {
    private static final int USUAL_SIZE = 3;
    private static final int FORMING_SECONDS = 60;

    private final List<String> clientAddresses;
    private final String peers;
    private final Consumer<Weir.Builder> options;
    private final NodeDirectory directory;
    private final Map<Integer, Weir> running = new TreeMap<>();
    private boolean closed;

    private WeirCluster(int size, Consumer<Weir.Builder> options) {
        this.options = options;
        clientAddresses = Stream.generate(LoopbackAddresses::next).limit(size).toList();
        peers = IntStream.rangeClosed(1, size)
                .mapToObj(id -> id + "@" + LoopbackAddresses.next())
                .collect(Collectors.joining(","));
        directory = NodeDirectory.temporary();
    }

    /** Starts three nodes, and returns once all of them serve clients. */
    public static WeirCluster start() {
        return start(USUAL_SIZE, node -> {});
    }

    /**
     * Returns once every node serves clients.
     *
     * @param options called at each start of each node. The cluster then sets the node's id, peers, client address
     *     and data directory
     * @throws WeirStartException if a node cannot start, or the cluster has not formed within a minute
     */
    public static WeirCluster start(int size, Consumer<Weir.Builder> options) {
        if (size < 1) {
            throw new IllegalArgumentException("A cluster needs at least one node, not " + size);
        }
        WeirCluster cluster = new WeirCluster(size, requireNonNull(options));
        try {
            IntStream.rangeClosed(1, size).forEach(cluster::startNode);
            cluster.awaitForming();
            return cluster;
        } catch (RuntimeException | Error e) {
            cluster.close();
            throw e;
        }
    }

    /** The value for a Kafka client's {@code bootstrap.servers}. It names stopped nodes too. */
    public String bootstrapServers() {
        return String.join(",", clientAddresses);
    }

    /** A running node. Stop it with {@link #stopNode}, not by closing it. */
    public synchronized Weir node(int id) {
        requireKnown(id);
        Weir node = running.get(id);
        if (node == null) {
            throw new IllegalStateException("Node " + id + " is stopped");
        }
        return node;
    }

    /** Stops a node as SIGTERM would: it first hands over what it leads. */
    public synchronized void stopNode(int id) {
        Weir node = node(id);
        running.remove(id);
        node.close();
    }

    /** Starts a stopped node. It returns at once, since the node may need others that are still stopped. */
    public synchronized void startNode(int id) {
        requireKnown(id);
        if (closed || running.containsKey(id)) {
            throw new IllegalStateException(closed ? "The cluster is closed" : "Node " + id + " is already running");
        }
        // Small and quick to fail over, since all the nodes share one machine.
        Weir.Builder builder = Weir.builder().set("shards", "1").set("raft_election_timeout_ms", "1000");
        options.accept(builder);
        builder.dataDir(directory.path().resolve("node" + id))
                .listen(clientAddresses.get(id - 1))
                .set("node_id", Integer.toString(id))
                .set("peers", peers);
        running.put(id, builder.start());
    }

    /** Stops every node and removes the data. Closing again does nothing. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // Together, or each would wait to hand its lanes to one that is about to stop.
        CompletableFuture<?>[] stops = running.values().stream()
                .map(node -> CompletableFuture.runAsync(node::close, stop -> new Thread(stop, "weir-stop").start()))
                .toArray(CompletableFuture<?>[]::new);
        running.clear();
        try (directory) {
            CompletableFuture.allOf(stops).join();
        }
    }

    private void requireKnown(int id) {
        if (id < 1 || id > clientAddresses.size()) {
            throw new IllegalArgumentException("The nodes are 1 to " + clientAddresses.size() + ", not " + id);
        }
    }

    private synchronized void awaitForming() {
        try {
            CompletableFuture.allOf(running.values().stream().map(Weir::ready).toArray(CompletableFuture<?>[]::new))
                    .get(FORMING_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new WeirStartException("The cluster has not formed within " + FORMING_SECONDS + " s", e);
        } catch (ExecutionException e) {
            throw new WeirStartException("A node could not join the cluster: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WeirStartException("Interrupted while the cluster was forming", e);
        }
    }
}
