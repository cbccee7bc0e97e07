package dev.weir.broker.transaction;

import dev.weir.broker.api.Gather;
import dev.weir.broker.route.Route;
import dev.weir.broker.route.Router;
import dev.weir.broker.transaction.link.GroupMarkers;
import dev.weir.broker.transaction.link.MarkerCourier;
import dev.weir.broker.transaction.link.Participants;
import dev.weir.log.Outcome;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.Lane;
import dev.weir.log.transaction.Marker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Takes markers to the lanes of this node, in one command for each lane. */
public record LocalCourier(Router router, GroupMarkers groups) implements MarkerCourier {

    @Override
    public void deliver(Marker marker, Participants participants, Consumer<Boolean> done) {
        AtomicBoolean allStored = new AtomicBoolean(true);
        Gather gather = new Gather(() -> done.accept(allStored.get()));
        Consumer<Boolean> partDone = stored -> {
            allStored.compareAndSet(true, stored);
            gather.partDone();
        };
        Map<Lane, List<PartitionId>> byLane = new LinkedHashMap<>();
        for (PartitionId partition : participants.partitions()) {
            Route found = router.byId(partition.topic().toUuid(), partition.index());
            if (found instanceof Route.To route) {
                byLane.computeIfAbsent(route.lane(), lane -> new ArrayList<>()).add(partition);
            } else if (((Route.Refused) found).error() != Errors.UNKNOWN_TOPIC_ID) {
                // Only a deleted topic needs no marker.
                allStored.set(false);
            }
        }
        byLane.forEach((lane, partitions) -> {
            gather.addPart();
            lane.loop().execute(() -> {
                if (lane.mayAnswer() && partitions.stream().noneMatch(partition -> isYetToCome(lane, partition))) {
                    lane.endTransaction(marker, partitions, outcome -> partDone.accept(outcome == Outcome.APPLIED));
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
    private boolean isYetToCome(Lane lane, PartitionId partition) {
        return router.topology().isClustered() && lane.partition(partition) == null;
    }
}
