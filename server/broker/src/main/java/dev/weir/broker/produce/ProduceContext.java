package dev.weir.broker.produce;

import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What every Produce request shares. */
record ProduceContext(
        PartitionRouter router,
        TransactionEnroller enroller,
        TrafficStats traffic,
        RegisteredIds schemas,
        Map<LaneId, TransactionGate> gates) {

    static ProduceContext of(
            PartitionRouter router, TransactionEnroller enroller, TrafficStats traffic, RegisteredIds schemas) {
        return new ProduceContext(router, enroller, traffic, schemas, new ConcurrentHashMap<>());
    }

    /** Call it on the lane's loop. Each term has its own. */
    TransactionGate gateOf(Lane lane) {
        return gates.compute(
                lane.id(), (id, gate) -> gate != null && gate.isFor(lane) ? gate : new TransactionGate(lane));
    }
}
