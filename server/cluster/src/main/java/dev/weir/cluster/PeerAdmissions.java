package dev.weir.cluster;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.peer.HandshakeResult;
import dev.weir.cluster.peer.PeerAdmissionPolicy;
import dev.weir.cluster.peer.PeerHandshake;
import dev.weir.cluster.recovery.LostDirectories;
import dev.weir.log.disk.DataDirectory;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.PeerAddress;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who this node will talk to, and learns from its peers whether they will have it. Safe to use from any thread. */
final class PeerAdmissions implements PeerAdmissionPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(PeerAdmissions.class);

    private final DataDirectory directory;
    private final LostDirectories lost;
    private final SortedMap<Integer, Endpoint> peers;
    private final String listed;
    private final Supplier<ClusterLayout> layout;
    private final BooleanSupplier layoutIsCurrent;
    private final Runnable onNews;
    private final long run;
    private final Map<Integer, HandshakeResult> verdicts = new ConcurrentHashMap<>();
    private final Map<Integer, String> silences = new ConcurrentHashMap<>();
    private final Map<Integer, Endpoint> claimed = new ConcurrentHashMap<>();
    private volatile boolean everLinked;

    /** The run tells this process from any other that has had its id. */
    PeerAdmissions(
            DataDirectory directory,
            LostDirectories lost,
            long run,
            SortedMap<Integer, Endpoint> peers,
            Supplier<ClusterLayout> layout,
            BooleanSupplier layoutIsCurrent,
            Runnable onNews) {
        this.directory = directory;
        this.lost = lost;
        this.run = run;
        this.peers = peers;
        this.layout = layout;
        this.layoutIsCurrent = layoutIsCurrent;
        this.onNews = onNews;
        listed = peers.entrySet().stream()
                .map(peer -> new PeerAddress(peer.getKey(), peer.getValue()).toString())
                .collect(Collectors.joining(","));
    }

    @Override
    public PeerHandshake helloTo(int node) {
        return new PeerHandshake(
                directory.isEmpty() ? "" : directory.clusterId(),
                directory.nodeId(),
                directory.directoryId(),
                run,
                node,
                listed,
                lost.all());
    }

    @Override
    public HandshakeResult admit(PeerHandshake caller, @Nullable PeerHandshake rival) {
        int self = directory.nodeId();
        if (caller.callee() != self) {
            return refuse("the peers give node %d the address of node %d".formatted(caller.callee(), self));
        }
        if (directory.isEmpty()) {
            return caller.clusterId().isEmpty() && !caller.peers().equals(listed)
                    ? refuse("the peers differ: node %d has %s, and node %d has %s"
                            .formatted(caller.node(), caller.peers(), self, listed))
                    : new HandshakeResult(HandshakeResult.Kind.EMPTY, "");
        }
        if (!caller.clusterId().isEmpty() && !caller.clusterId().equals(directory.clusterId())) {
            return refuse("the data directory of node %d is of cluster %s, but that of node %d is of cluster %s"
                    .formatted(caller.node(), caller.clusterId(), self, directory.clusterId()));
        }
        HandshakeResult barred = caller.clusterId().isEmpty() ? null : checkLost(caller);
        if (barred != null) {
            return barred;
        }
        if (rival != null) {
            String taken = "node id %d is in use by a running node, at %s".formatted(caller.node(), addressOf(rival));
            // The same directory is a node that has restarted before its old connections were seen to end.
            return new HandshakeResult(
                    rival.directoryId() == caller.directoryId()
                            ? HandshakeResult.Kind.WAIT
                            : HandshakeResult.Kind.REFUSE,
                    taken);
        }
        if (caller.clusterId().isEmpty()) {
            return admitEmpty(caller);
        }
        NodeRecord member = layout.get().node(caller.node());
        if (member == null || member.admits(caller.directoryId())) {
            claimed.put(caller.node(), addressOf(caller));
        }
        return HandshakeResult.LINK;
    }

    /** A lost node may have committed what the others have since written over, so it must never exchange an entry with them. */
    private @Nullable HandshakeResult checkLost(PeerHandshake caller) {
        if (lost.contains(caller.directoryId())) {
            return caller.lost().contains(directory.directoryId())
                    ? refuse(
                            "nodes %d and %d have each been recovered without the other. Empty the data directory of one"
                                    .formatted(caller.node(), directory.nodeId()))
                    : new HandshakeResult(HandshakeResult.Kind.LOST, "it has given this node up as lost");
        }
        try {
            lost.addAll(caller.lost());
        } catch (IOException failure) {
            return new HandshakeResult(HandshakeResult.Kind.WAIT, "it cannot write: " + failure.getMessage());
        }
        if (lost.contains(directory.directoryId())) {
            onNews.run();
            return new HandshakeResult(HandshakeResult.Kind.WAIT, "it has been given up as lost");
        }
        return null;
    }

    private HandshakeResult admitEmpty(PeerHandshake caller) {
        ClusterLayout members = layout.get();
        NodeRecord member = members.node(caller.node());
        PeerAddress peer = new PeerAddress(caller.node(), addressOf(caller));
        if (members.nodes().isEmpty()) {
            return new HandshakeResult(HandshakeResult.Kind.WAIT, "the cluster has yet to form");
        }
        if (member == null) {
            return new HandshakeResult(
                    HandshakeResult.Kind.WAIT,
                    "node %d is not a member. To add it, run: weir cluster add %s".formatted(peer.id(), peer));
        }
        if (!member.admits(caller.directoryId())) {
            return new HandshakeResult(
                    HandshakeResult.Kind.WAIT,
                    "node %d has had another data directory. If that is lost, run: weir cluster add %s --replace"
                            .formatted(peer.id(), peer));
        }
        // After a restart, the layout may be from before the member first joined.
        return layoutIsCurrent.getAsBoolean()
                ? new HandshakeResult(HandshakeResult.Kind.JOIN, directory.clusterId())
                : new HandshakeResult(HandshakeResult.Kind.WAIT, "it has yet to catch up with the metadata's leader");
    }

    private static Endpoint addressOf(PeerHandshake hello) {
        return Stream.of(hello.peers().split(",", -1))
                .map(PeerAddress::parse)
                .filter(peer -> peer.id() == hello.node())
                .findAny()
                .orElseThrow()
                .address();
    }

    private static HandshakeResult refuse(String reason) {
        return new HandshakeResult(HandshakeResult.Kind.REFUSE, reason);
    }

    @Override
    public void handshakeAnswered(int node, HandshakeResult verdict) {
        silences.remove(node);
        everLinked |= verdict.kind() == HandshakeResult.Kind.LINK;
        if (!verdict.equals(verdicts.put(node, verdict))) {
            if (verdict.kind() == HandshakeResult.Kind.REFUSE) {
                LOG.error("Node {} refuses this one: {}", node, verdict.text());
            } else if (verdict.kind() == HandshakeResult.Kind.LINK) {
                LOG.info("Connected to node {}", node);
            }
            onNews.run();
        }
    }

    @Override
    public void unreachable(int node, String reason) {
        silences.put(node, reason);
        if (HandshakeResult.LINK.equals(verdicts.remove(node))) {
            LOG.warn("Lost node {}: {}", node, reason);
            onNews.run();
        }
    }

    /** Where each node is: as it has said itself, or else as this one was told, or else as it is stored. */
    Map<Integer, Endpoint> addresses() {
        ClusterLayout members = layout.get();
        Map<Integer, Endpoint> addresses = new TreeMap<>();
        members.nodes().forEach(node -> addresses.put(node.id(), node.address()));
        addresses.putAll(peers);
        addresses.putAll(claimed);
        return addresses;
    }

    /** Whether this node should found the cluster: it alone has data, or nobody has and its id is the lowest. */
    boolean shouldFound() {
        int self = directory.nodeId();
        return (!directory.isEmpty() || self == peers.firstKey())
                && peers.keySet().stream().allMatch(node -> node == self || kindOf(node) == HandshakeResult.Kind.EMPTY);
    }

    private HandshakeResult.@Nullable Kind kindOf(int node) {
        HandshakeResult verdict = verdicts.get(node);
        return verdict == null ? null : verdict.kind();
    }

    /** The cluster that expects this node, if one does. */
    Optional<String> invitation() {
        return withKind(HandshakeResult.Kind.JOIN).findAny();
    }

    /** One peer's word is not enough, since the fault may be that peer's, unless it says that this node was given up. */
    Optional<String> refusal() {
        if (lost.contains(directory.directoryId())
                || withKind(HandshakeResult.Kind.LOST).findAny().isPresent()) {
            return Optional.of(
                    "the cluster has been recovered without node %d, so %s cannot be used again. Start the node with an empty directory"
                            .formatted(directory.nodeId(), directory.path()));
        }
        List<String> reasons = withKind(HandshakeResult.Kind.REFUSE).sorted().toList();
        return everLinked || 2 * reasons.size() <= peers.size() - 1
                ? Optional.empty()
                : reasons.stream().findFirst();
    }

    private Stream<String> withKind(HandshakeResult.Kind kind) {
        return verdicts.values().stream()
                .filter(verdict -> verdict.kind() == kind)
                .map(HandshakeResult::text);
    }

    /** Why a node is not talking to this one, for the log. */
    String troubleWith(int node) {
        HandshakeResult verdict = verdicts.get(node);
        if (verdict == null) {
            return silences.getOrDefault(node, "not reached yet");
        }
        return switch (verdict.kind()) {
            case LINK, JOIN -> "connected";
            case EMPTY -> "its data directory is empty";
            case WAIT, REFUSE, LOST -> verdict.text();
        };
    }
}
