package dev.weir.nodesettings;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import dev.weir.settings.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The node settings that make it part of a cluster. */
public final class ClusterSettings {
    private static final long MIB = 1024 * 1024;

    public static final Setting<Optional<Integer>> NODE_ID = Setting.optional(
            "node_id",
            ValueType.integer(1),
            "This node's id. A new data directory stores it, or 1 if it is unset, and it cannot be changed afterwards.");
    public static final Setting<Optional<String>> PEERS = Setting.optional(
            "peers",
            ValueType.string(),
            "The nodes of the cluster as ID@HOST:PORT, separated by commas, this one included. Without it the node is alone.");
    public static final Setting<Optional<String>> PEER_LISTEN = Setting.optional(
            "peer_listen",
            ValueType.string(),
            "The HOST:PORT to bind for peers, if it is not this node's address among the peers.");
    public static final Setting<Optional<String>> PEER_TLS_CERT_FILE = Setting.optional(
            "peer_tls_cert_file",
            ValueType.string(),
            "A PEM certificate that names this node's host among the peers. It switches mutual TLS between peers on.");
    public static final Setting<Optional<String>> PEER_TLS_KEY_FILE = Setting.optional(
            "peer_tls_key_file", ValueType.string(), "The private key of `peer_tls_cert_file`, in unencrypted PEM.");
    public static final Setting<Optional<String>> PEER_TLS_CA_FILE = Setting.optional(
            "peer_tls_ca_file",
            ValueType.string(),
            "PEM certificates that a peer's must be signed by. Whatever they sign is a peer, so they must sign no client.");
    public static final Setting<Integer> RAFT_ELECTION_TIMEOUT_MS = Setting.of(
            "raft_election_timeout_ms",
            ValueType.integer(200, 60_000),
            1500,
            "How long a lane's leader may be silent before another is elected. It must be the same on every node.");
    public static final Setting<Long> RAFT_JOURNAL_BYTES = Setting.of(
                    "raft_journal_bytes",
                    ValueType.longInteger(4096),
                    512 * MIB,
                    "How many bytes of its write-ahead log a lane's leader keeps for a replica that is behind. A replica that is further behind downloads the segments that it is missing.")
            .dynamic();
    public static final Setting<Long> RAFT_COPY_BYTES_PER_SECOND = Setting.of(
                    "raft_copy_bytes_per_second",
                    ValueType.longInteger(1024),
                    100 * MIB,
                    "The most bytes a second that this node downloads from other nodes, in all, when replicas catch up or partitions move.")
            .dynamic();

    public static final Setting<Boolean> PARTITION_AUTOBALANCING_ENABLED = Setting.of(
                    "partition_autobalancing_enabled",
                    ValueType.bool(),
                    true,
                    "Whether partitions move by themselves to even out the cluster when its nodes or lanes have changed.")
            .dynamic();

    static final List<Setting<?>> ALL = List.of(
            NODE_ID,
            PEERS,
            PEER_LISTEN,
            PEER_TLS_CERT_FILE,
            PEER_TLS_KEY_FILE,
            PEER_TLS_CA_FILE,
            RAFT_ELECTION_TIMEOUT_MS,
            RAFT_JOURNAL_BYTES,
            RAFT_COPY_BYTES_PER_SECOND,
            PARTITION_AUTOBALANCING_ENABLED);

    private ClusterSettings() {}

    /** By node id; empty for a node that is alone. */
    public static SortedMap<Integer, Endpoint> peers(Settings settings) {
        SortedMap<Integer, Endpoint> peers = new TreeMap<>();
        for (String entry : settings.get(PEERS).map(text -> text.split(",", -1)).orElse(new String[0])) {
            PeerAddress peer = PeerAddress.parse(entry.strip());
            if (peers.containsValue(peer.address())) {
                throw new IllegalArgumentException("two nodes have the address " + peer.address());
            }
            if (peers.put(peer.id(), peer.address()) != null) {
                throw new IllegalArgumentException("node " + peer.id() + " is listed twice");
            }
        }
        return peers;
    }

    static void check(Settings settings) {
        check(
                settings,
                PEER_LISTEN,
                () -> settings.get(PEER_LISTEN).ifPresent(address -> {
                    Endpoint.parse(address);
                    if (settings.get(PEERS).isEmpty()) {
                        throw new IllegalArgumentException("it means nothing without --peers");
                    }
                }));
        List<Setting<Optional<String>>> tls = List.of(PEER_TLS_CERT_FILE, PEER_TLS_KEY_FILE, PEER_TLS_CA_FILE);
        tls.stream()
                .filter(setting -> settings.get(setting).isPresent())
                .findFirst()
                .ifPresent(given -> check(settings, given, () -> {
                    for (Setting<Optional<String>> needed : tls) {
                        if (settings.get(needed).isEmpty()) {
                            throw new IllegalArgumentException("it needs " + needed);
                        }
                    }
                }));
        check(settings, PEERS, () -> {
            Map<Integer, Endpoint> peers = peers(settings);
            if (!peers.isEmpty()) {
                int self = settings.get(NODE_ID)
                        .orElseThrow(
                                () -> new IllegalArgumentException("say with --node-id which of them this node is"));
                if (!peers.containsKey(self)) {
                    throw new IllegalArgumentException(
                            "this is node " + self + ", but the list has only " + peers.keySet());
                }
            }
        });
    }

    private static void check(Settings settings, Setting<?> setting, Runnable check) {
        try {
            check.run();
        } catch (IllegalArgumentException e) {
            throw settings.refusal(setting, setting + ": " + e.getMessage());
        }
    }
}
