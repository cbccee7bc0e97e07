package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * EndTxn 0-5. As in Kafka, the reply comes once the decision is synced, and the markers follow. Version 5 belongs to
 * version 2 of the transaction protocol, and answers with the producer's next epoch.
 */
record EndTxnHandler(TransactionRouter coordinators) implements ApiHandler<EndTxnRequestData> {
    private static final FencingErrors FENCING = new FencingErrors(2);
    private static final int FIRST_VERSION_THAT_RAISES_EPOCH = 5;

    @Override
    public ApiSpec<EndTxnRequestData> spec() {
        return ApiSpec.of(ApiKeys.END_TXN, EndTxnRequestData.class, 0, 5);
    }

    @Override
    public void handle(EndTxnRequestData request, RequestExchange exchange) {
        short version = exchange.version();
        ProducerIdentity asker = new ProducerIdentity(request.producerId(), request.producerEpoch());
        TransactionDecision decision = TransactionDecision.of(request.committed());
        coordinators.submit(
                request.transactionalId(),
                new TransactionOperation(
                        TransactionOperation.Kind.END,
                        rules -> rules.end(asker, decision, version >= FIRST_VERSION_THAT_RAISES_EPOCH),
                        step -> exchange.reply(new EndTxnResponseData()
                                .setErrorCode(FENCING.codeOf(step.error(), version))
                                .setProducerId(step.producer().id())
                                .setProducerEpoch(step.producer().epoch()))));
    }
}
