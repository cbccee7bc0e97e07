package dev.weir.cluster.view;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Exchanges reports with every peer, and keeps the latest of each. */
public final class NodeReports {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** A node that has just started is still slow, and may be about to stop again. */
    private static final long SETTLING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final PeerNetwork network;
    private final long run;
    private final long patienceNanos;
    private final Runnable onNews;
    private final Map<Integer, ReceivedReport> heard = new ConcurrentHashMap<>();
    private volatile @Nullable PeerPayload own;
    private volatile Set<Integer> shown = Set.of();
    private long sentNanos;
    private long sequence;

    /** The run tells this process from any other that has had its id. */
    public NodeReports(PeerNetwork network, long run, Duration patience, Runnable onNews) {
        this.network = network;
        this.run = run;
        this.patienceNanos = patience.toNanos();
        this.onNews = onNews;
        network.serve(PeerCall.REPORT, (caller, request, responder) -> {
            receive(request);
            PeerPayload answer = own;
            if (answer == null) {
                responder.refuse("the node is starting");
            } else {
                responder.reply(answer);
            }
        });
    }

    /** Sends it if it is new or due. For one thread. */
    public void publish(NodeReport report) {
        long now = network.nowNanos();
        long number = ++sequence;
        if (recordIfNewer(run, number, report) || now - sentNanos >= INTERVAL_NANOS) {
            PeerPayload payload =
                    FieldPayloads.write(out -> report.writeTo(out.int64(run).int64(number)));
            own = payload;
            sentNanos = now;
            for (int peer : network.peers()) {
                if (network.isConnected(peer)) {
                    var unused = network.call(
                                    peer, PeerCall.REPORT, payload, TimeUnit.NANOSECONDS.toMillis(patienceNanos))
                            .thenAccept(this::receive);
                }
            }
        }
    }

    private void receive(ByteBuffer body) {
        FieldReader in = FieldPayloads.read(body);
        if (recordIfNewer(in.int64(), in.int64(), NodeReport.readFrom(in))) {
            onNews.run();
        }
    }

    /** Returns whether it says anything new. A report and the answer to ours travel apart, so either may be late. */
    private synchronized boolean recordIfNewer(long fromRun, long number, NodeReport report) {
        long now = network.nowNanos();
        ReceivedReport last = heard.get(report.node());
        if (last != null && last.run() == fromRun && last.number() > number) {
            return false;
        }
        boolean stillUp = last != null
                && last.run() == fromRun
                && isLive(last, now)
                && last.report().phase() == report.phase();
        heard.put(
                report.node(),
                new ReceivedReport(report, fromRun, number, now, last != null && stillUp ? last.sinceNanos() : now));
        return last == null || !stillUp || !last.report().equals(report);
    }

    private boolean isLive(ReceivedReport last, long now) {
        return now - last.nanos() < patienceNanos
                && network.isConnected(last.report().node());
    }

    /** A node that the layout does not admit has been removed or replaced, and has no say. */
    public ClusterView view(ClusterLayout layout, long layoutIndex) {
        long now = network.nowNanos();
        Map<Integer, NodeReport> live = new TreeMap<>();
        Set<Integer> steady = new HashSet<>();
        heard.forEach((node, last) -> {
            NodeRecord member = layout.node(node);
            if (node == network.self() || (isLive(last, now) && (member == null || speaksFor(member, last)))) {
                live.put(node, last.report());
                if (last.report().phase() == NodeReport.Phase.UP && now - last.sinceNanos() >= SETTLING_NANOS) {
                    steady.add(node);
                }
            } else if (shown.contains(node)) {
                // Its successor's connection must not bring it back to life.
                heard.remove(node, last);
            }
        });
        shown = Set.copyOf(live.keySet());
        return new ClusterView(layout, layoutIndex, live, steady);
    }

    /** Any directory may become a member that is being replaced, but not by the last words of the one before. */
    private boolean speaksFor(NodeRecord member, ReceivedReport last) {
        boolean isBeingReplaced = !member.hasJoined() && member.shards() > 0;
        return isBeingReplaced
                ? network.isConnectedSince(member.id(), last.nanos())
                : member.admits(last.report().directoryId());
    }

    private record ReceivedReport(NodeReport report, long run, long number, long nanos, long sinceNanos) {}
}
