package dev.weir.cluster.calls;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.cluster.placement.RebalancePlan;
import dev.weir.nodesettings.ClusterResource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse;
import org.jspecify.annotations.Nullable;

/** Serves {@link ClusterResource#REBALANCE_PLAN}. */
public record RebalancePreview(Supplier<CompletableFuture<List<RebalancePlan.Move>>> plans) {
    public <Q extends ApiMessage> ApiHandler<Q> route(ApiHandler<Q> usual) {
        return usual.spec().key() != ApiKeys.DESCRIBE_CONFIGS
                ? usual
                : new ApiHandler<>() {
                    @Override
                    public ApiSpec<Q> spec() {
                        return usual.spec();
                    }

                    @Override
                    public void handle(Q request, RequestExchange exchange) {
                        var asked = ((DescribeConfigsRequestData) request).resources();
                        ConfigResource plan = ClusterResource.REBALANCE_PLAN;
                        if (asked.size() == 1
                                && asked.get(0).resourceType() == plan.type().id()
                                && asked.get(0).resourceName().equals(plan.name())) {
                            LeaderClient.whenAnswered(
                                    plans.get(),
                                    (moves, reason) -> exchange.reply(new DescribeConfigsResponseData()
                                            .setResults(List.of(resultOf(moves, reason)))));
                        } else {
                            usual.handle(request, exchange);
                        }
                    }
                };
    }

    private static DescribeConfigsResult resultOf(@Nullable List<RebalancePlan.Move> moves, String reason) {
        var result = new DescribeConfigsResult()
                .setResourceType(ClusterResource.REBALANCE_PLAN.type().id())
                .setResourceName(ClusterResource.REBALANCE_PLAN.name())
                .setErrorMessage(null);
        if (moves == null) {
            return result.setErrorCode(Errors.INVALID_REQUEST.code()).setErrorMessage(reason);
        }
        for (int number = 0; number < moves.size(); number++) {
            RebalancePlan.Move move = moves.get(number);
            String prefix = ClusterResource.MOVE + "." + number + ".";
            Map.<String, Object>of(
                            "topic",
                            move.topic().name(),
                            "partition",
                            move.index(),
                            "from",
                            listed(move.from().nodes()),
                            "to",
                            listed(move.to().nodes()),
                            "size_bytes",
                            move.load().sizeBytes(),
                            "bytes_per_second",
                            move.load().bytesPerSecond())
                    .forEach((field, value) -> result.configs()
                            .add(new DescribeConfigsResourceResult()
                                    .setName(prefix + field)
                                    .setValue(value.toString())
                                    .setReadOnly(true)
                                    .setConfigSource(DescribeConfigsResponse.ConfigSource.DEFAULT_CONFIG.id())
                                    .setDocumentation(null)));
        }
        return result;
    }

    private static String listed(List<Integer> nodes) {
        return nodes.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
