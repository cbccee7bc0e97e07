package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.Exchange;
import dev.weir.broker.metadata.Controller;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;

/** InitProducerId 0-5, for idempotent producers. Each request gets a new id at epoch 0, also one that had an id. */
record InitProducerIdHandler(Controller controller) implements ApiHandler<InitProducerIdRequestData> {
    @Override
    public ApiSpec<InitProducerIdRequestData> spec() {
        return ApiSpec.of(ApiKeys.INIT_PRODUCER_ID, InitProducerIdRequestData.class, 0, 5);
    }

    @Override
    public void handle(InitProducerIdRequestData request, Exchange exchange) {
        boolean hasId = request.producerId() != RecordBatch.NO_PRODUCER_ID;
        boolean hasEpoch = request.producerEpoch() != RecordBatch.NO_PRODUCER_EPOCH;
        if (hasId != hasEpoch || "".equals(request.transactionalId())) {
            exchange.reply(refusal(Errors.INVALID_REQUEST));
        } else if (request.transactionalId() != null) {
            exchange.reply(refusal(Errors.UNSUPPORTED_VERSION));
        } else {
            controller.takeProducerId(id -> exchange.reply(
                    id.isPresent()
                            ? new InitProducerIdResponseData().setProducerId(id.getAsLong())
                            : refusal(Errors.COORDINATOR_LOAD_IN_PROGRESS)));
        }
    }

    private static InitProducerIdResponseData refusal(Errors error) {
        return new InitProducerIdResponseData()
                .setErrorCode(error.code())
                .setProducerEpoch(RecordBatch.NO_PRODUCER_EPOCH);
    }
}
