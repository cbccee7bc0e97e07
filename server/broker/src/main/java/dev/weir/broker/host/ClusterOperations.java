package dev.weir.broker.host;

import dev.weir.channel.ChannelCall;
import dev.weir.channel.ClusterState;
import dev.weir.channel.RecoveryPreview;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.RecoveryOrder;
import java.util.concurrent.CompletableFuture;

/** What an operator can ask of a node of a cluster. Nothing here blocks, and a refusal is one of Kafka's exceptions. */
public interface ClusterOperations {
    ClusterState status();

    /** Takes one of the {@link ClusterChanges}. */
    CompletableFuture<?> change(String change, String argument);

    CompletableFuture<ChannelCall.RebalanceMoves> planRebalance();

    CompletableFuture<RecoveryPreview> recover(RecoveryOrder order);
}
