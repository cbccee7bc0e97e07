package dev.weir.broker.channel;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.api.AmendedExchange;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.channel.ChannelFrames;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;

/** DescribeCluster. If the request carries a call of the admin channel, the usual response carries the answer. */
public record ChannelHandler(ApiHandler<DescribeClusterRequestData> usual, ChannelAnswers answers)
        implements ApiHandler<DescribeClusterRequestData> {

    @SuppressWarnings("unchecked") // The key of an API decides the type of its requests.
    public static List<ApiHandler<?>> addTo(List<ApiHandler<?>> handlers, ChannelAnswers answers) {
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> handler.spec().key() == ApiKeys.DESCRIBE_CLUSTER
                        ? new ChannelHandler((ApiHandler<DescribeClusterRequestData>) handler, answers)
                        : handler)
                .toList();
    }

    @Override
    public ApiSpec<DescribeClusterRequestData> spec() {
        return usual.spec();
    }

    @Override
    public void handle(DescribeClusterRequestData request, RequestExchange exchange) {
        if (!ChannelFrames.isIn(request)) {
            usual.handle(request, exchange);
            return;
        }
        var unused = CompletableFuture.completedFuture(request)
                .thenCompose(carrier -> answers.to(ChannelFrames.requestIn(carrier), exchange))
                .thenApply(ChannelFrames::answer)
                .exceptionally(ChannelHandler::refusalFor)
                .thenAccept(answer -> exchange.loop()
                        .run(() -> usual.handle(
                                request,
                                new AmendedExchange(
                                        exchange,
                                        response ->
                                                response.unknownTaggedFields().add(answer),
                                        null))));
    }

    private static RawTaggedField refusalFor(Throwable failure) {
        Throwable cause = Errors.maybeUnwrapException(failure);
        return ChannelFrames.refusal(
                Errors.forException(cause), requireNonNullElse(cause.getMessage(), cause.toString()));
    }
}
