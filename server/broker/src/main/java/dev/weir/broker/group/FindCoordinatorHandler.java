package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.LocalCoordinators;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.nodesettings.Endpoint;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType;

/** FindCoordinator 0-6. From version 4 a request carries many keys. Group ids and transactional ids hash to the same lanes. */
record FindCoordinatorHandler(LocalCoordinators<?> coordinators) implements ApiHandler<FindCoordinatorRequestData> {

    @Override
    public ApiSpec<FindCoordinatorRequestData> spec() {
        return ApiSpec.of(ApiKeys.FIND_COORDINATOR, FindCoordinatorRequestData.class, 0, 6);
    }

    @Override
    public void handle(FindCoordinatorRequestData request, RequestExchange exchange) {
        FindCoordinatorResponseData response = new FindCoordinatorResponseData();
        String listener = exchange.connection().listener().name();
        if (exchange.version() >= 4) {
            request.coordinatorKeys()
                    .forEach(key -> response.coordinators().add(find(request.keyType(), key, listener)));
        } else {
            FindCoordinatorResponseData.Coordinator found = find(request.keyType(), request.key(), listener);
            response.setErrorCode(found.errorCode())
                    .setErrorMessage(found.errorMessage())
                    .setNodeId(found.nodeId())
                    .setHost(found.host())
                    .setPort(found.port());
        }
        exchange.reply(response);
    }

    private FindCoordinatorResponseData.Coordinator find(byte keyType, String key, String listener) {
        if (keyType == CoordinatorType.SHARE.id()) {
            return refusal(
                    key,
                    Errors.UNSUPPORTED_VERSION,
                    "Weir has no share coordinator. Each partition keeps the state of its share groups.");
        }
        if (keyType != CoordinatorType.GROUP.id() && keyType != CoordinatorType.TRANSACTION.id()) {
            return refusal(key, Errors.INVALID_REQUEST, "Unknown coordinator type " + keyType + ".");
        }
        NodeIdentity node = coordinators.nodeOf(key);
        if (node == null) {
            return refusal(
                    key,
                    Errors.COORDINATOR_NOT_AVAILABLE,
                    "The coordinator's lane is offline or has no leader. See the broker's log.");
        }
        Endpoint address = node.addressFor(listener);
        return new FindCoordinatorResponseData.Coordinator()
                .setKey(key)
                .setErrorMessage(null)
                .setNodeId(node.nodeId())
                .setHost(address.host())
                .setPort(address.port());
    }

    private static FindCoordinatorResponseData.Coordinator refusal(String key, Errors error, String message) {
        return new FindCoordinatorResponseData.Coordinator()
                .setKey(key)
                .setErrorCode(error.code())
                .setErrorMessage(message)
                .setNodeId(-1)
                .setPort(-1);
    }
}
