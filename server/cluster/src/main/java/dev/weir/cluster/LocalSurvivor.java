package dev.weir.cluster;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.SurvivingMetadata;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.recovery.LaneCopy;
import dev.weir.cluster.recovery.NodeSurvey;
import dev.weir.cluster.recovery.RecoveryRefusal;
import dev.weir.cluster.recovery.Survivor;
import dev.weir.log.LaneId;
import dev.weir.log.table.TableChange;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** This node as a recovery sees it. Callable from any thread. */
record LocalSurvivor(
        ClusterMember.Parts parts,
        PeerNetwork network,
        LocalReplicas replicas,
        LayoutController layoutController,
        ReconcileLoop loop)
        implements Survivor {
    @Override
    public CompletableFuture<NodeSurvey> survey() {
        CompletableFuture<NodeSurvey> survey = new CompletableFuture<>();
        loop.runThenReconcile(() -> {
            try {
                survey.complete(surveyNow());
            } catch (IOException | RuntimeException failure) {
                survey.completeExceptionally(failure);
            }
        });
        return survey;
    }

    private NodeSurvey surveyNow() throws IOException {
        List<Replica> working = replicas.working();
        Map<LaneId, ReplicaDamage> stopped = replicas.stopped(working);
        List<LaneCopy> copies = new ArrayList<>();
        for (Replica replica : working) {
            if (!stopped.containsKey(replica.id())) {
                copies.add(LaneCopy.of(replica));
            }
        }
        if (copies.isEmpty() && stopped.isEmpty()) {
            // Every node has the metadata's lane, once it has looked at its directory.
            throw RecoveryRefusal.forNow("it is starting");
        }
        List<Integer> connected =
                network.peers().stream().filter(network::isConnected).toList();
        return new NodeSurvey(network.self(), parts.directory().directoryId(), parts.run(), connected, copies, stopped);
    }

    @Override
    public SurvivingMetadata metadata() throws IOException {
        Replica own = replicas.working().stream()
                .filter(replica -> replica.id().equals(LaneId.METADATA))
                .findAny()
                .orElseThrow(() -> new IOException("its lane does not run"));
        return new SurvivingMetadata(own.tableAtJournalEnd());
    }

    @Override
    public CompletableFuture<?> force(
            LaneId lane, int term, boolean beginsEmpty, @Nullable Function<TableCopy, List<TableChange>> changes) {
        return CompletableFuture.completedFuture(lane)
                .thenComposeAsync(id -> replicas.force(id, term, beginsEmpty, changes), loop::runThenReconcile);
    }

    @Override
    public CompletableFuture<?> changeLayout(UnaryOperator<ClusterLayout> change, List<LaneId> rolledBack) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        layoutController.recover(change, rolledBack, error -> {
            if (error.isSuccess()) {
                done.complete(true);
            } else {
                done.completeExceptionally(
                        RecoveryRefusal.of("the metadata has not taken the change: " + error.messageWithFallback()));
            }
        });
        return done;
    }
}
