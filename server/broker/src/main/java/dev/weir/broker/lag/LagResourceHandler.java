package dev.weir.broker.lag;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.lag.LagReport;
import dev.weir.lag.json.LagResource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/** DescribeConfigs. A request for the {@link LagResource} alone gets a lag report, and any other goes on as usual. */
public final class LagResourceHandler implements ApiHandler<DescribeConfigsRequestData> {
    private final ApiHandler<DescribeConfigsRequestData> usual;
    private final Supplier<CompletableFuture<LagReport>> lag;
    private final Function<RequestExchange, UnaryOperator<LagReport>> viewOf;

    private LagResourceHandler(
            ApiHandler<DescribeConfigsRequestData> usual,
            Supplier<CompletableFuture<LagReport>> lag,
            Function<RequestExchange, UnaryOperator<LagReport>> viewOf) {
        this.viewOf = viewOf;
        this.usual = usual;
        this.lag = lag;
    }

    /** {@code viewOf} gives the part of a report that an exchange's client may see. */
    @SuppressWarnings("unchecked") // The key of an API decides the type of its requests.
    public static List<ApiHandler<?>> addTo(
            List<ApiHandler<?>> handlers,
            Supplier<CompletableFuture<LagReport>> lag,
            Function<RequestExchange, UnaryOperator<LagReport>> viewOf) {
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> handler.spec().key() == ApiKeys.DESCRIBE_CONFIGS
                        ? new LagResourceHandler((ApiHandler<DescribeConfigsRequestData>) handler, lag, viewOf)
                        : handler)
                .toList();
    }

    @Override
    public ApiSpec<DescribeConfigsRequestData> spec() {
        return usual.spec();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback answers either way.
    public void handle(DescribeConfigsRequestData request, RequestExchange exchange) {
        if (!asksForLag(request)) {
            usual.handle(request, exchange);
            return;
        }
        UnaryOperator<LagReport> visible = viewOf.apply(exchange);
        lag.get()
                .thenApply(visible)
                .thenApply(LagResource::entriesOf)
                .whenComplete((entries, failure) ->
                        exchange.reply(responseOf(failure == null ? entries : LagResource.entriesOfFailure(failure))));
    }

    public static boolean asksForLag(DescribeConfigsRequestData request) {
        return request.resources().size() == 1 && isLag(request.resources().get(0));
    }

    private static boolean isLag(DescribeConfigsResource resource) {
        return resource.resourceType() == ConfigResource.Type.TOPIC.id()
                && resource.resourceName().equals(LagResource.NAME);
    }

    private static DescribeConfigsResponseData responseOf(Map<String, String> entries) {
        DescribeConfigsResult result = new DescribeConfigsResult()
                .setResourceType(ConfigResource.Type.TOPIC.id())
                .setResourceName(LagResource.NAME)
                .setErrorMessage(null);
        entries.forEach((name, value) -> result.configs()
                .add(new DescribeConfigsResourceResult()
                        .setName(name)
                        .setValue(value)
                        .setReadOnly(true)
                        .setConfigSource(ConfigSource.DEFAULT_CONFIG.id())
                        .setDocumentation(null)));
        return new DescribeConfigsResponseData().setResults(List.of(result));
    }
}
