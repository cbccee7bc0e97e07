package dev.weir.admin;

import dev.weir.channel.ChannelCall;
import dev.weir.channel.ClusterState;
import dev.weir.channel.RecordFields;
import dev.weir.channel.RecoveryPreview;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.errors.InvalidRequestException;

/** What only a Weir cluster has, by way of the admin channel. */
public record WeirClusterAdmin(ClusterSession cluster) {
    public static final String NO_CHANNEL =
            "No running node has Weir's admin channel. Either this is another kind of broker, or no node has been upgraded to this release";

    /** From whichever node answers first. It has no nodes if that is not in a Weir cluster of this release. */
    public ClusterState stateIfTold() {
        return cluster.channel()
                .askAnyNode(
                        ChannelCall.CLUSTER_STATUS,
                        new ChannelCall.NoFields(),
                        Duration.ofMillis(ClusterSession.BRIEF_MILLIS))
                .map(json -> RecordFields.fromJson(json, ClusterState.class))
                .orElse(ClusterState.ALONE);
    }

    /** Empty if no running node has the channel. */
    public Optional<ClusterState> stateWithin(Duration timeout) {
        Optional<ClusterState> state = cluster.channel()
                .askUpgradedNode(ChannelCall.CLUSTER_STATUS, new ChannelCall.NoFields(), timeout)
                .map(json -> RecordFields.fromJson(json, ClusterState.class));
        if (state.isPresent() && state.get().nodes().isEmpty()) {
            throw AdminRefusal.Kind.IMPOSSIBLE.because(
                    "This broker is not a node of a Weir cluster. A node joins one by being started with --peers");
        }
        return state;
    }

    public ClusterState state() {
        return stateWithin(cluster.timeout()).orElseThrow(() -> AdminRefusal.Kind.IMPOSSIBLE.because(NO_CHANNEL));
    }

    public void change(String change, String argument) {
        ask(ChannelCall.CHANGE_CLUSTER, new ChannelCall.ClusterChange(change, argument), ChannelCall.NoFields.class);
    }

    public List<ChannelCall.PartitionMove> planRebalance() {
        return ask(ChannelCall.PLAN_REBALANCE, new ChannelCall.NoFields(), ChannelCall.RebalanceMoves.class)
                .moves();
    }

    public RecoveryPreview planRecovery(List<Integer> lost) {
        return ask(ChannelCall.PLAN_RECOVERY, new ChannelCall.LostNodes(lost), RecoveryPreview.class);
    }

    /** The cluster refuses if its plan is no longer this one. */
    public void recover(List<Integer> lost, RecoveryPreview preview) {
        ask(ChannelCall.RECOVER, new ChannelCall.ChosenRecovery(lost, preview.plan()), RecoveryPreview.class);
    }

    private <T extends Record> T ask(ChannelCall call, Record arguments, Class<T> answer) {
        // This says clearly when the broker is no node of a cluster, and finds a node that answers before anything is
        // changed.
        state();
        try {
            return RecordFields.fromJson(
                    cluster.channel()
                            .askUpgradedNode(call, arguments, cluster.timeout())
                            .orElseThrow(() -> AdminRefusal.Kind.IMPOSSIBLE.because(NO_CHANNEL)),
                    answer);
        } catch (InvalidRequestException e) {
            throw AdminRefusal.Kind.CONFLICT.because("The cluster refuses: " + e.getMessage());
        }
    }
}
