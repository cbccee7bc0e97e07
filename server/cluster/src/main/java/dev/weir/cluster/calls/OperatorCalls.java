package dev.weir.cluster.calls;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterHealth;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.ClusterResource;
import dev.weir.nodesettings.RecoveryOrder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DescribeConfigsResponse;

/**
 * Serves the {@link ClusterResource}. Changes go to the metadata's leader.
 *
 * @param recovery answers the text of a {@link RecoveryOrder}, which needs no such leader
 */
public record OperatorCalls(
        LeaderClient leaders, Catalog catalog, Function<String, CompletableFuture<Map<String, String>>> recovery) {
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    /** The answer to a change is why it was refused, or empty. */
    public void submit(String name, String argument, Consumer<ApiError> done) {
        PeerPayload request = FieldPayloads.write(out -> out.string(name).string(argument));
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.CHANGE_CLUSTER, request, PATIENCE), (answer, reason) -> {
                    if (answer == null) {
                        done.accept(new ApiError(
                                Errors.REQUEST_TIMED_OUT, "The metadata's leader did not answer: " + reason));
                    } else {
                        FieldReader in = FieldPayloads.read(answer);
                        done.accept(new ApiError(in.int16(), in.nullableString()));
                    }
                });
    }

    public static PeerPayload answerOf(ApiError error) {
        return FieldPayloads.write(out -> out.int16(error.error().code()).nullableString(error.message()));
    }

    public <Q extends ApiMessage> ApiHandler<Q> route(ApiHandler<Q> usual) {
        ApiKeys api = usual.spec().key();
        if (api != ApiKeys.DESCRIBE_CONFIGS && api != ApiKeys.INCREMENTAL_ALTER_CONFIGS) {
            return usual;
        }
        return new ApiHandler<>() {
            @Override
            public ApiSpec<Q> spec() {
                return usual.spec();
            }

            @Override
            public void handle(Q request, RequestExchange exchange) {
                if (!(request instanceof DescribeConfigsRequestData describe && tryDescribe(describe, exchange))
                        && !(request instanceof IncrementalAlterConfigsRequestData alter
                                && tryAlter(alter, exchange))) {
                    usual.handle(request, exchange);
                }
            }
        };
    }

    private boolean tryDescribe(DescribeConfigsRequestData request, RequestExchange exchange) {
        var asked = request.resources().size() == 1 ? request.resources().get(0) : null;
        if (asked != null && ClusterResource.isNamedBy(asked.resourceType(), asked.resourceName())) {
            exchange.reply(described(asked, new ClusterHealth(leaders.view().get(), catalog).entries()));
            return true;
        }
        if (asked != null && RecoveryOrder.isPlanResource(asked.resourceType(), asked.resourceName())) {
            var unused = recovery.apply(RecoveryOrder.ofPlanResource(asked.resourceName()))
                    .thenAccept(entries -> exchange.reply(described(asked, entries)));
            return true;
        }
        return false;
    }

    private static DescribeConfigsResponseData described(
            DescribeConfigsRequestData.DescribeConfigsResource asked, Map<String, String> entries) {
        var result = new DescribeConfigsResponseData.DescribeConfigsResult()
                .setResourceType(asked.resourceType())
                .setResourceName(asked.resourceName())
                .setErrorMessage(null);
        entries.forEach((name, value) -> result.configs()
                .add(new DescribeConfigsResponseData.DescribeConfigsResourceResult()
                        .setName(name)
                        .setValue(value)
                        .setReadOnly(true)
                        .setConfigSource(DescribeConfigsResponse.ConfigSource.DEFAULT_CONFIG.id())
                        .setDocumentation(null)));
        return new DescribeConfigsResponseData().setResults(List.of(result));
    }

    private boolean tryAlter(IncrementalAlterConfigsRequestData request, RequestExchange exchange) {
        var asked =
                request.resources().size() == 1 ? request.resources().iterator().next() : null;
        if (asked == null || !ClusterResource.isNamedBy(asked.resourceType(), asked.resourceName())) {
            return false;
        }
        Consumer<ApiError> reply = error -> exchange.reply(new IncrementalAlterConfigsResponseData()
                .setResponses(List.of(new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                        .setResourceType(asked.resourceType())
                        .setResourceName(asked.resourceName())
                        .setErrorCode(error.error().code())
                        .setErrorMessage(error.message()))));
        var change = asked.configs().size() == 1 ? asked.configs().iterator().next() : null;
        if (change == null || change.value() == null || request.validateOnly()) {
            reply.accept(new ApiError(
                    Errors.INVALID_REQUEST,
                    "Give the cluster exactly one change, with a value, and without validateOnly."));
        } else if (change.name().equals(RecoveryOrder.SETTING)) {
            var unused = recovery.apply(change.value())
                    .thenAccept(entries -> reply.accept(
                            entries.containsKey(RecoveryOrder.REFUSAL)
                                    ? new ApiError(Errors.INVALID_REQUEST, entries.get(RecoveryOrder.REFUSAL))
                                    : ApiError.NONE));
        } else {
            submit(change.name(), change.value(), reply);
        }
        return true;
    }
}
