package dev.weir.broker.group;

import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.log.PartitionId;
import dev.weir.log.share.DeliveryState;
import dev.weir.log.share.DeliveryStates;
import dev.weir.log.share.ShareStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** The partitions' side of share groups, behind a network that a test can hold up. Every log ends at {@link #END_OFFSET}. */
final class FakeShareStates implements ShareStates {
    static final long END_OFFSET = 100;

    final List<Sent> underWay = new ArrayList<>();
    boolean isHeld;
    int orders;

    private final Map<PartitionId, DeliveryStates> partitions = new HashMap<>();

    record Sent(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done) {
        /** The order may still be carried out. */
        Sent timeOut() {
            done.accept(order.partitions().keySet().stream()
                    .collect(Collectors.toMap(
                            id -> id, id -> ShareSummary.withoutState(Errors.NOT_LEADER_OR_FOLLOWER))));
            return new Sent(order, unheard -> {});
        }
    }

    @Override
    public void send(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done) {
        orders++;
        if (isHeld) {
            underWay.add(new Sent(order, done));
        } else {
            carryOut(new Sent(order, done));
        }
    }

    void carryOut(Sent sent) {
        ShareOrder order = sent.order();
        Map<PartitionId, ShareSummary> answers = new HashMap<>();
        order.partitions().forEach((id, value) -> {
            DeliveryStates states = partitions.computeIfAbsent(id, unused -> new DeliveryStates());
            switch (order.kind()) {
                case INITIALIZE ->
                    states.apply(
                            order.groupId(),
                            new ShareStep.Start(
                                    order.number(),
                                    value == ListOffsetsRequest.EARLIEST_TIMESTAMP ? 0 : END_OFFSET,
                                    false),
                            0,
                            0);
                case RESET -> states.apply(order.groupId(), new ShareStep.Start(order.number(), value, true), 0, 0);
                case REMOVE -> states.apply(order.groupId(), new ShareStep.Remove(order.number()), 0, 0);
                case DESCRIBE -> {}
            }
            answers.put(id, new ShareSummary(Errors.NONE, startOf(id), 0, 0));
        });
        sent.done().accept(answers);
    }

    void release() {
        isHeld = false;
        while (!underWay.isEmpty()) {
            carryOut(underWay.remove(0));
        }
    }

    /** -1 with no state. */
    long startOf(PartitionId id) {
        DeliveryState state = partitions.getOrDefault(id, new DeliveryStates()).of(GroupRequests.GROUP);
        return state == null ? -1 : state.startOffset();
    }
}
