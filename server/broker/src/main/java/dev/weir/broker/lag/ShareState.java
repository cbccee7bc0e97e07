package dev.weir.broker.lag;

import dev.weir.broker.share.SharePartitions;
import dev.weir.lag.FigureValue;
import dev.weir.lag.source.ShareProgress;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.share.DeliveryOutcome;
import java.util.HashMap;
import java.util.Map;

/** A copy of where a share group stands in one partition. */
record ShareState(long startOffset, long changedMillis, ShareProgress progress) {
    /** By group. Runs on the partition's loop. */
    static Map<String, ShareState> allOf(PartitionLog log, Lane lane, SharePartitions shares) {
        Map<String, ShareState> states = new HashMap<>(0);
        log.shares().forEach((groupId, state) -> {
            long finished = state.finishedFrom(Math.max(state.startOffset(), log.startOffset()));
            var deliveries = new ShareProgress.Deliveries(
                    shares.lockedIn(lane, log, groupId),
                    state.total(DeliveryOutcome.RELEASED),
                    state.total(DeliveryOutcome.REJECTED) + state.total(DeliveryOutcome.EXHAUSTED),
                    state.finishedFrom(state.startOffset()) - finished);
            states.put(
                    groupId,
                    new ShareState(
                            state.startOffset(),
                            state.changedMillis(),
                            new ShareProgress(FigureValue.exact((double) finished), deliveries)));
        });
        return states;
    }
}
