package dev.weir.broker.api;

import dev.weir.broker.catalog.NodeIdentity;
import java.util.Collection;
import java.util.regex.Pattern;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ApiVersions 0-5. */
public final class ApiVersionsHandler implements ApiHandler<ApiVersionsRequestData> {
    private static final ApiSpec<ApiVersionsRequestData> SPEC =
            ApiSpec.of(ApiKeys.API_VERSIONS, ApiVersionsRequestData.class, 0, 5);
    private static final int FIRST_VERSION_WITH_SOFTWARE = 3;
    private static final Pattern SOFTWARE = Pattern.compile("[a-zA-Z0-9](?:[a-zA-Z0-9\\-.]*[a-zA-Z0-9])?");

    private final Collection<ApiHandler<?>> handlers;
    private final NodeIdentity node;

    ApiVersionsHandler(Collection<ApiHandler<?>> handlers, NodeIdentity node) {
        this.handlers = handlers;
        this.node = node;
    }

    /** The answer to a version from the future. Send it in the layout of version 0, so that the client can retry. */
    public static ApiVersionsResponseData unsupportedVersion() {
        ApiVersionsResponseData response = refusal(Errors.UNSUPPORTED_VERSION);
        response.apiKeys().add(advertised(SPEC));
        return response;
    }

    @Override
    public ApiSpec<ApiVersionsRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(ApiVersionsRequestData request, RequestExchange exchange) {
        if (!isValid(request, exchange.version())) {
            exchange.reply(refusal(Errors.INVALID_REQUEST));
        } else if (request.clusterId() != null
                && !(request.clusterId().equals(node.clusterId()) && request.nodeId() == node.nodeId())) {
            // The client meant to reach another broker, which once had this address.
            exchange.reply(refusal(Errors.REBOOTSTRAP_REQUIRED));
        } else {
            ApiVersionsResponseData response = new ApiVersionsResponseData();
            handlers.forEach(handler -> response.apiKeys().add(advertised(handler.spec())));
            exchange.reply(FeatureLevels.addTo(response));
        }
    }

    private static boolean isValid(ApiVersionsRequestData request, short version) {
        boolean namesBothOrNeither = (request.clusterId() == null) == (request.nodeId() == -1);
        return namesBothOrNeither
                && (version < FIRST_VERSION_WITH_SOFTWARE
                        || (SOFTWARE.matcher(request.clientSoftwareName()).matches()
                                && SOFTWARE.matcher(request.clientSoftwareVersion())
                                        .matches()));
    }

    private static ApiVersion advertised(ApiSpec<?> spec) {
        // librdkafka before 2.11.1 silently stops compressing unless Produce is offered from version 0.
        int minVersion = spec.key() == ApiKeys.PRODUCE ? 0 : spec.minVersion();
        return new ApiVersion()
                .setApiKey(spec.key().id)
                .setMinVersion((short) minVersion)
                .setMaxVersion((short) spec.maxVersion());
    }

    private static ApiVersionsResponseData refusal(Errors error) {
        return new ApiVersionsResponseData().setErrorCode(error.code());
    }
}
