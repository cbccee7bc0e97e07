package dev.weir.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Nodes of one cluster as child processes, numbered from 1. */
public final class WeirProcessCluster implements AutoCloseable {
    private final Program weir;
    private final Path directory;
    private final boolean proxied;
    private final List<String> options;
    private final Map<Integer, Integer> peerPorts = new TreeMap<>();
    private final SortedMap<Integer, BrokerProcess> nodes = new ConcurrentSkipListMap<>();
    private final Map<Integer, Integer> portBehind = new TreeMap<>();
    private final Map<Integer, Integer> clientPorts = new TreeMap<>();
    /** A new node takes the port of one that has left, so that the addresses that clients began with keep leading somewhere. */
    private final Queue<Integer> sparePorts = new ArrayDeque<>();

    private final List<PeerProxy> proxies = new ArrayList<>();
    private final Set<Set<Integer>> cuts = ConcurrentHashMap.newKeySet();

    private WeirProcessCluster(Program weir, Path directory, int size, boolean proxied, String... options)
            throws IOException {
        this.weir = weir;
        this.directory = directory;
        this.proxied = proxied;
        this.options = List.of(options);
        IntStream.rangeClosed(1, size).forEach(id -> peerPorts.put(id, Ports.free()));
        for (int id = 1; id <= size; id++) {
            prepare(id);
        }
    }

    /** None is started. An option may hold {@code {id}}, which stands for the node's. */
    public static WeirProcessCluster of(Program weir, Path directory, int size, String... options) throws IOException {
        return new WeirProcessCluster(weir, directory, size, false, options);
    }

    /** With a proxy before each peer port, so that nodes can be {@linkplain #cut cut} from each other. */
    public static WeirProcessCluster withProxies(Program weir, Path directory, int size, String... options)
            throws IOException {
        return new WeirProcessCluster(weir, directory, size, true, options);
    }

    /** Chooses the address of a further node, and returns it as a peer. */
    public String reserve(int id) {
        peerPorts.computeIfAbsent(id, unused -> Ports.free());
        return peer(id);
    }

    /** One more node, not started, whose peers are all the others. */
    public BrokerProcess prepare(int id) throws IOException {
        return prepare(id, weir);
    }

    /** The same, run by another version of Weir. */
    public BrokerProcess prepare(int id, Program version) throws IOException {
        reserve(id);
        int port = requireNonNull(peerPorts.get(id));
        List<String> arguments = new ArrayList<>(List.of("--node-id", Integer.toString(id), "--peers", peers()));
        options.forEach(option -> arguments.add(option.replace("{id}", Integer.toString(id))));
        if (proxied) {
            if (!portBehind.containsKey(port)) {
                int hidden = Ports.free();
                proxies.add(new PeerProxy(port, hidden, other -> other != id && cuts.contains(Set.of(id, other))));
                portBehind.put(port, hidden);
            }
            arguments.addAll(List.of("--peer-listen", Ports.LOOPBACK + ":" + portBehind.get(port)));
        }
        BrokerProcess node = WeirProcess.serve(
                version,
                Files.createDirectories(directoryOf(id)),
                clientPorts.computeIfAbsent(id, unused -> sparePorts.isEmpty() ? Ports.free() : sparePorts.remove()),
                arguments.toArray(String[]::new));
        nodes.put(id, node);
        return node;
    }

    /** For a node that has left. */
    public void forget(int id) {
        node(id).close();
        nodes.remove(id);
        peerPorts.remove(id);
        sparePorts.add(requireNonNull(clientPorts.remove(id)));
    }

    public Path directoryOf(int id) {
        return directory.resolve("node" + id);
    }

    public String peers() {
        return peerPorts.keySet().stream().map(this::peer).collect(Collectors.joining(","));
    }

    /** As ID@HOST:PORT. */
    public String peer(int id) {
        return id + "@" + Ports.LOOPBACK + ":" + peerPorts.get(id);
    }

    public List<Integer> ids() {
        return List.copyOf(nodes.keySet());
    }

    public BrokerProcess node(int id) {
        return requireNonNull(nodes.get(id));
    }

    public List<BrokerProcess> nodes() {
        return List.copyOf(nodes.values());
    }

    public String bootstrapServers() {
        return nodes.values().stream().map(BrokerProcess::bootstrapServers).collect(Collectors.joining(","));
    }

    public Clients clients() {
        return new Clients(bootstrapServers());
    }

    /** Starts those that are not running, and does not wait for them. */
    public void startAll() throws IOException {
        for (BrokerProcess node : nodes.values()) {
            if (!node.isAlive()) {
                node.launch();
            }
        }
    }

    public void cut(int one, int other) {
        cuts.add(Set.of(one, other));
    }

    public void isolate(int id) {
        nodes.keySet().stream().filter(other -> other != id).forEach(other -> cut(id, other));
    }

    public void heal() {
        cuts.clear();
    }

    /** Kills the node and removes its data directory. It is given the present peers, since it has forgotten them. */
    public void loseDisk(int id) throws IOException {
        node(id).kill();
        new ScratchDirectory(directoryOf(id).resolve("data")).close();
        prepare(id);
    }

    /** The end of every node's log. */
    public String logs() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int id : ids()) {
            List<String> lines = node(id).log().lines().toList();
            text.append("\n--- node ")
                    .append(id)
                    .append('\n')
                    .append(String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size())));
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        nodes.values().forEach(BrokerProcess::close);
        for (PeerProxy proxy : proxies) {
            proxy.close();
        }
    }
}
