package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * InitProducerId 0-5. With no transactional id, each request gets a new producer id at epoch 0, also one that had an
 * id. With one, the reply comes once any transaction that was open under it has been aborted in every participant.
 */
record InitProducerIdHandler(
        TransactionRouter coordinators, Consumer<Consumer<OptionalLong>> producerIds, IntSupplier maxTimeoutMillis)
        implements ApiHandler<InitProducerIdRequestData> {
    private static final FencingErrors FENCING = new FencingErrors(4);

    @Override
    public ApiSpec<InitProducerIdRequestData> spec() {
        return ApiSpec.of(ApiKeys.INIT_PRODUCER_ID, InitProducerIdRequestData.class, 0, 5);
    }

    @Override
    public void handle(InitProducerIdRequestData request, RequestExchange exchange) {
        ProducerIdentity asker = new ProducerIdentity(request.producerId(), request.producerEpoch());
        boolean hasId = asker.id() != ProducerIdentity.NONE.id();
        boolean hasEpoch = asker.epoch() != ProducerIdentity.NONE.epoch();
        int timeoutMillis = request.transactionTimeoutMs();
        if (hasId != hasEpoch || "".equals(request.transactionalId())) {
            reply(exchange, Errors.INVALID_REQUEST, ProducerIdentity.NONE);
        } else if (request.transactionalId() == null) {
            producerIds.accept(id -> id.ifPresentOrElse(
                    given -> reply(exchange, Errors.NONE, new ProducerIdentity(given, (short) 0)),
                    () -> reply(exchange, Errors.COORDINATOR_LOAD_IN_PROGRESS, ProducerIdentity.NONE)));
        } else if (timeoutMillis <= 0 || timeoutMillis > maxTimeoutMillis.getAsInt()) {
            reply(exchange, Errors.INVALID_TRANSACTION_TIMEOUT, ProducerIdentity.NONE);
        } else {
            coordinators.submit(
                    request.transactionalId(),
                    new TransactionOperation(
                            TransactionOperation.Kind.INITIALISE,
                            rules -> rules.initialise(asker, timeoutMillis),
                            step -> reply(exchange, step.error(), step.producer())));
        }
    }

    private static void reply(RequestExchange exchange, Errors error, ProducerIdentity producer) {
        exchange.reply(new InitProducerIdResponseData()
                .setErrorCode(FENCING.codeOf(error, exchange.version()))
                .setProducerId(producer.id())
                .setProducerEpoch(producer.epoch()));
    }
}
