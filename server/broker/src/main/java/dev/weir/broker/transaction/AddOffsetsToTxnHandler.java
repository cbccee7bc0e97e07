package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.WireStrings;
import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.function.Consumer;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** AddOffsetsToTxn 0-4, with which a client of the original protocol adds a group to its transaction. */
record AddOffsetsToTxnHandler(TransactionEnroller enroller) implements ApiHandler<AddOffsetsToTxnRequestData> {
    private static final FencingErrors FENCING = new FencingErrors(2);

    @Override
    public ApiSpec<AddOffsetsToTxnRequestData> spec() {
        return ApiSpec.of(ApiKeys.ADD_OFFSETS_TO_TXN, AddOffsetsToTxnRequestData.class, 0, 4);
    }

    @Override
    public void handle(AddOffsetsToTxnRequestData request, RequestExchange exchange) {
        Consumer<Errors> reply = error -> exchange.reply(
                new AddOffsetsToTxnResponseData().setErrorCode(FENCING.codeOf(error, exchange.version())));
        if (!WireStrings.canEcho(request.groupId())) {
            // No group could take its marker.
            reply.accept(Errors.INVALID_GROUP_ID);
            return;
        }
        ProducerIdentity producer = new ProducerIdentity(request.producerId(), request.producerEpoch());
        enroller.enrol(
                new EnrolmentRequest(
                        request.transactionalId(), producer, TransactionParticipants.ofGroup(request.groupId()), true),
                enrolled -> reply.accept(enrolled.error()));
    }
}
