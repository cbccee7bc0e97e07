package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;

/** ListPartitionReassignments 0. Partitions move only with their lanes, which {@code weir cluster status} shows. */
record ListPartitionReassignmentsHandler() implements ApiHandler<ListPartitionReassignmentsRequestData> {
    @Override
    public ApiSpec<ListPartitionReassignmentsRequestData> spec() {
        return ApiSpec.of(ApiKeys.LIST_PARTITION_REASSIGNMENTS, ListPartitionReassignmentsRequestData.class, 0, 0);
    }

    @Override
    public void handle(ListPartitionReassignmentsRequestData request, RequestExchange exchange) {
        exchange.reply(new ListPartitionReassignmentsResponseData().setErrorMessage(null));
    }
}
