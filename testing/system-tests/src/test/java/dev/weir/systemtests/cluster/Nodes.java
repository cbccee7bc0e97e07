package dev.weir.systemtests.cluster;

import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import dev.weir.systemtests.CliFixture;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Nodes of one cluster inside this JVM, which start much sooner than processes but can only be stopped politely. */
final class Nodes implements AutoCloseable {
    private final Path directory;
    private final BiConsumer<Integer, Weir.Builder> options;
    private final Map<Integer, String> peers = new TreeMap<>();
    private final Map<Integer, Integer> ports = new HashMap<>();
    private final Map<Integer, Weir> running = new TreeMap<>();

    /** None is started. */
    Nodes(Path directory, int size, BiConsumer<Integer, Weir.Builder> options) {
        this.directory = directory;
        this.options = options;
        IntStream.rangeClosed(1, size).forEach(this::peer);
    }

    static Nodes started(Path directory, int size, BiConsumer<Integer, Weir.Builder> options) {
        Nodes nodes = new Nodes(directory, size, options);
        IntStream.rangeClosed(1, size).map(id -> size + 1 - id).forEach(nodes::start);
        return nodes;
    }

    /** As ID@HOST:PORT. It is listed from now on. */
    String peer(int id) {
        return peers.computeIfAbsent(id, unused -> id + "@" + Ports.LOOPBACK + ":" + Ports.free());
    }

    Path dataOf(int id) {
        return directory.resolve("node" + id);
    }

    Weir.Builder builder(int id) {
        peer(id);
        Weir.Builder builder = Weir.builder()
                .dataDir(dataOf(id))
                .listen(Ports.LOOPBACK + ":" + ports.computeIfAbsent(id, unused -> Ports.free()))
                .set("node_id", Integer.toString(id))
                .set("peers", String.join(",", peers.values()))
                .set("raft_election_timeout_ms", "1000")
                .set("shards", "1");
        options.accept(id, builder);
        return builder;
    }

    Weir start(int id) {
        running.put(id, builder(id).start());
        return node(id);
    }

    Weir node(int id) {
        return running.get(id);
    }

    List<Integer> running() {
        return List.copyOf(running.keySet());
    }

    void stop(int id) {
        running.remove(id).close();
    }

    Clients clients() {
        return new Clients(running.values().stream().map(Weir::bootstrapServers).collect(Collectors.joining(",")));
    }

    CliFixture cli() {
        return new CliFixture(clients().bootstrapServers(), "", false);
    }

    String awaitHealthy() {
        return cli().out("cluster status --wait-healthy --max-wait 120");
    }

    @Override
    public void close() {
        running.values().stream()
                .map(node -> CompletableFuture.runAsync(node::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
