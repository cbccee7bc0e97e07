package dev.weir.broker.produce;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.route.Router;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import java.util.HashMap;
import java.util.Map;

/** What every Produce request shares. */
record ProduceContext(Router router, Enroller enroller, Map<LaneId, TransactionGate> gates) {

    static ProduceContext of(Router router, Enroller enroller) {
        Map<LaneId, TransactionGate> gates = new HashMap<>();
        router.lanes().forEach((id, lane) -> gates.put(id, new TransactionGate(lane)));
        return new ProduceContext(router, enroller, Map.copyOf(gates));
    }

    TransactionGate gateOf(Lane lane) {
        return requireNonNull(gates.get(lane.id()));
    }
}
