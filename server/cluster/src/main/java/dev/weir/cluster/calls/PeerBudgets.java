package dev.weir.cluster.calls;

import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import java.util.HashMap;
import java.util.Map;

/**
 * Holds what this node admits to the memory of its peers, since a follower must apply whatever has committed. A peer that is down
 * counts as it last was. One that refuses the call has no budget, and sets no limit.
 */
public final class PeerBudgets {
    private static final long INTERVAL_MILLIS = 500;
    private static final long PATIENCE_MILLIS = 2000;

    private final PeerNetwork network;
    private final StateBudget budget;
    private final Loop loop;
    private final Map<Integer, Peer> peers = new HashMap<>();

    /** {@code surplusBytes} is how much more it stores than this node, which changes slowly while both grow. */
    private record Peer(long limitBytes, long surplusBytes) {}

    private PeerBudgets(PeerNetwork network, StateBudget budget, Loop loop) {
        this.network = network;
        this.budget = budget;
        this.loop = loop;
    }

    /** Goes on until the loop stops. */
    public static void exchange(PeerNetwork network, StateBudget budget, Loop loop) {
        network.serve(
                PeerCall.STATE_BUDGET,
                (caller, request, responder) -> responder.reply(FieldPayloads.write(
                        out -> out.int64(budget.limitBytes()).int64(budget.storedBytes()))));
        loop.execute(new PeerBudgets(network, budget, loop)::askAll);
    }

    private void askAll() {
        loop.schedule(INTERVAL_MILLIS, this::askAll);
        peers.keySet().retainAll(network.peers());
        applyLimits();
        network.peers().stream().filter(network::isConnected).forEach(this::askForBudget);
    }

    private void askForBudget(int node) {
        var unused = network.call(node, PeerCall.STATE_BUDGET, PeerPayload.EMPTY, PATIENCE_MILLIS)
                .thenAccept(answer -> {
                    FieldReader in = FieldPayloads.read(answer);
                    Peer peer = new Peer(in.int64(), in.int64() - budget.storedBytes());
                    loop.execute(() -> {
                        peers.put(node, peer);
                        applyLimits();
                    });
                });
    }

    private void applyLimits() {
        long total = Long.MAX_VALUE;
        long smallest = Long.MAX_VALUE;
        for (Peer peer : peers.values()) {
            // A peer that stores less may only be behind.
            total = Math.min(total, peer.limitBytes() - Math.max(0, peer.surplusBytes()));
            smallest = Math.min(smallest, peer.limitBytes());
        }
        budget.limitByPeers(total, smallest);
    }
}
