package dev.weir.cluster.calls;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.transaction.TransactionNumber;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Asks the leader of a coordinator lane, on whichever node it is. */
record ClusterAborter(TransactionAborter local, LeaderClient leaders) implements TransactionAborter {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    ClusterAborter {
        leaders.network().serve(PeerCall.ABORT_TRANSACTION, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            local.abort(
                    new LaneId(in.int32()),
                    in.int64(),
                    new TransactionNumber(in.int64()),
                    error -> responder.reply(FieldPayloads.write(out -> out.int16(error.code()))));
        });
    }

    @Override
    public void abort(LaneId coordinator, long producerId, TransactionNumber number, Consumer<Errors> done) {
        var request = FieldPayloads.write(
                out -> out.int32(coordinator.number()).int64(producerId).int64(number.value()));
        LeaderClient.whenAnswered(
                leaders.call(coordinator, PeerCall.ABORT_TRANSACTION, request, PATIENCE),
                (answer, reason) -> done.accept(
                        answer == null
                                ? Errors.COORDINATOR_NOT_AVAILABLE
                                : Errors.forCode(FieldPayloads.read(answer).int16())));
    }
}
