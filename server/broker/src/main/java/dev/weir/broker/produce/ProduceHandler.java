package dev.weir.broker.produce;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.batch.BatchValidator;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * Produce 3-13. With {@code acks=1} as with {@code acks=all}, the reply waits until the batch is committed. With
 * {@code acks=0} there is no reply, and an error closes the connection. From version 12 a transactional batch adds
 * its partition to the transaction.
 */
public final class ProduceHandler implements ApiHandler<ProduceRequestData> {
    private static final ApiSpec<ProduceRequestData> SPEC =
            ApiSpec.of(ApiKeys.PRODUCE, ProduceRequestData.class, 3, 13).withPipelining();

    private final ProduceContext context;
    private final ThreadLocal<BatchValidator> validators;

    public ProduceHandler(
            PartitionRouter router, TransactionEnroller enroller, TrafficStats traffic, RegisteredIds schemas) {
        context = ProduceContext.of(router, enroller, traffic, schemas);
        validators = ThreadLocal.withInitial(BatchValidator::new);
    }

    @Override
    public ApiSpec<ProduceRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(ProduceRequestData request, RequestExchange exchange) {
        new ProduceOperation(request, exchange, context, validators.get()).start();
    }
}
