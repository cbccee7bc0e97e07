package dev.weir.broker.transaction;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.transaction.link.GroupMarkers;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.Lane;
import dev.weir.log.transaction.TransactionMarker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Takes markers to the lanes of this node, in one command for each lane. */
public record LocalMarkerSender(PartitionRouter router, GroupMarkers groups) implements MarkerSender {

    @Override
    public void deliver(TransactionMarker marker, TransactionParticipants participants, Consumer<Boolean> done) {
        AtomicBoolean allStored = new AtomicBoolean(true);
        ResponseGather gather = new ResponseGather(() -> done.accept(allStored.get()));
        Consumer<Boolean> partDone = stored -> {
            allStored.compareAndSet(true, stored);
            gather.partDone();
        };
        Map<Lane, List<PartitionId>> byLane = new LinkedHashMap<>();
        for (PartitionId partition : participants.partitions()) {
            PartitionRoute found = router.byId(partition.topic().toUuid(), partition.index());
            if (found instanceof PartitionRoute.To route) {
                byLane.computeIfAbsent(route.lane(), lane -> new ArrayList<>()).add(partition);
            } else if (((PartitionRoute.Refused) found).error() != Errors.UNKNOWN_TOPIC_ID) {
                // Only a deleted topic needs no marker.
                allStored.set(false);
            }
        }
        byLane.forEach((lane, partitions) -> {
            gather.addPart();
            lane.loop().execute(() -> {
                if (lane.mayAnswer() && partitions.stream().noneMatch(partition -> isNotCreatedYet(lane, partition))) {
                    lane.endTransaction(
                            marker, partitions, outcome -> partDone.accept(outcome == ProposalOutcome.APPLIED));
                } else {
                    partDone.accept(false);
                }
            });
        });
        for (String groupId : participants.groups()) {
            gather.addPart();
            groups.endTransaction(groupId, marker, partDone);
        }
        gather.seal();
    }

    /** In a cluster a partition can be enrolled before its lane has it, and would then take records with no marker to follow. */
    private boolean isNotCreatedYet(Lane lane, PartitionId partition) {
        return router.topology().isClustered() && lane.partition(partition) == null;
    }
}
