package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topology;
import dev.weir.nodesettings.Endpoint;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeCluster 0-2. It lists the nodes that serve clients. */
record DescribeClusterHandler(Topology topology) implements ApiHandler<DescribeClusterRequestData> {
    @Override
    public ApiSpec<DescribeClusterRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_CLUSTER, DescribeClusterRequestData.class, 0, 2);
    }

    @Override
    public void handle(DescribeClusterRequestData request, RequestExchange exchange) {
        exchange.reply(
                switch (EndpointType.fromId(request.endpointType())) {
                    case BROKER ->
                        describe(request, exchange.connection().listener().name());
                    case CONTROLLER ->
                        refusal(
                                Errors.MISMATCHED_ENDPOINT_TYPE,
                                "Weir has no controller endpoint. Use bootstrap.servers.");
                    case UNKNOWN ->
                        refusal(
                                Errors.UNSUPPORTED_ENDPOINT_TYPE,
                                "Unknown endpoint type " + request.endpointType() + ".");
                });
    }

    private DescribeClusterResponseData describe(DescribeClusterRequestData request, String listener) {
        DescribeClusterResponseData response = new DescribeClusterResponseData()
                .setClusterId(topology.self().clusterId())
                .setControllerId(topology.controllerId());
        for (NodeIdentity node : topology.serving()) {
            Endpoint address = node.addressFor(listener);
            response.brokers()
                    .add(new DescribeClusterBroker()
                            .setBrokerId(node.nodeId())
                            .setHost(address.host())
                            .setPort(address.port())
                            .setRack(node.rack()));
        }
        if (request.includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(AuthorizedOperations.ON_CLUSTER);
        }
        return response;
    }

    private static DescribeClusterResponseData refusal(Errors error, String message) {
        return new DescribeClusterResponseData().setErrorCode(error.code()).setErrorMessage(message);
    }
}
