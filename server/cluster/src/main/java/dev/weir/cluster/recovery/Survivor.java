package dev.weir.cluster.recovery;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.SurvivingMetadata;
import dev.weir.log.LaneId;
import dev.weir.log.table.TableChange;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a recovery needs of the node that it runs on. A future fails with a {@link RecoveryRefusal} or an {@link IOException}. */
public interface Survivor {
    CompletableFuture<NodeSurvey> survey();

    /** This node's copy, with all of its journal. Blocks. */
    SurvivingMetadata metadata() throws IOException;

    /**
     * Makes this node's copy the lane's only member. It does nothing to a copy that has reached the term.
     *
     * @param beginsEmpty whether the node is meant to have nothing of the lane
     * @param changes gives what must be written to the copy's table first, and is null if nothing must
     */
    CompletableFuture<?> force(
            LaneId lane, int term, boolean beginsEmpty, @Nullable Function<TableCopy, List<TableChange>> changes);

    /** For the metadata's leader. The lanes are about to go on from an earlier state, and are sent every topic again. */
    CompletableFuture<?> changeLayout(UnaryOperator<ClusterLayout> change, List<LaneId> rolledBack);
}
