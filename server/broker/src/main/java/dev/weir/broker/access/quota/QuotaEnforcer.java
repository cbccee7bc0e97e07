package dev.weir.broker.access.quota;

import dev.weir.broker.api.AmendedExchange;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.jspecify.annotations.Nullable;

/** Holds Produce, Fetch and ShareFetch to their quotas. Safe to use from any thread. */
public final class QuotaEnforcer {
    public static final String PRODUCER_BYTE_RATE = "producer_byte_rate";
    public static final String CONSUMER_BYTE_RATE = "consumer_byte_rate";

    /** Clients choose their ids, so a default quota could make any number of buckets. */
    private static final int MAX_BUCKETS = 10_000;

    private final Catalog catalog;
    private final Map<ClientQuota, QuotaBucket> buckets = new ConcurrentHashMap<>();
    private volatile long sweptAtNanos;

    public QuotaEnforcer(Catalog catalog) {
        this.catalog = catalog;
    }

    public List<ApiHandler<?>> addTo(List<ApiHandler<?>> handlers) {
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> switch (handler.spec().key()) {
                    case PRODUCE -> new Throttled<>(handler, PRODUCER_BYTE_RATE);
                    case FETCH, SHARE_FETCH -> new Throttled<>(handler, CONSUMER_BYTE_RATE);
                    default -> handler;
                })
                .toList();
    }

    private RequestExchange produce(ProduceRequestData request, RequestExchange exchange, ClientQuota quota) {
        long bytes = request.topicData().stream()
                .flatMap(topic -> topic.partitionData().stream())
                .mapToLong(partition -> sizeOf(partition.records()))
                .sum();
        int waitMillis = recordAndThrottle(quota, bytes, exchange);
        return new AmendedExchange(
                exchange, response -> ((ProduceResponseData) response).setThrottleTimeMs(waitMillis), null);
    }

    private RequestExchange fetch(FetchRequestData request, RequestExchange exchange, ClientQuota quota) {
        // A second's worth at a time keeps the waits short.
        request.setMaxBytes((int) Math.min(request.maxBytes(), quota.bytesPerSecond()));
        request.setMinBytes(Math.min(request.minBytes(), request.maxBytes()));
        return new AmendedExchange(
                exchange,
                message -> {
                    FetchResponseData response = (FetchResponseData) message;
                    long bytes = response.responses().stream()
                            .flatMap(topic -> topic.partitions().stream())
                            .mapToLong(partition -> sizeOf(partition.records()))
                            .sum();
                    response.setThrottleTimeMs(recordAndThrottle(quota, bytes, exchange));
                },
                null);
    }

    private RequestExchange shareFetch(ShareFetchRequestData request, RequestExchange exchange, ClientQuota quota) {
        request.setMaxBytes((int) Math.min(request.maxBytes(), quota.bytesPerSecond()));
        return new AmendedExchange(
                exchange,
                message -> {
                    ShareFetchResponseData response = (ShareFetchResponseData) message;
                    long bytes = response.responses().stream()
                            .flatMap(topic -> topic.partitions().stream())
                            .mapToLong(partition -> sizeOf(partition.records()))
                            .sum();
                    response.setThrottleTimeMs(recordAndThrottle(quota, bytes, exchange));
                },
                null);
    }

    private static int sizeOf(@Nullable BaseRecords records) {
        return records == null ? 0 : records.sizeInBytes();
    }

    private int recordAndThrottle(ClientQuota quota, long bytes, RequestExchange exchange) {
        long nowNanos = exchange.loop().nowNanos();
        int waitMillis = bucketOf(quota, nowNanos).recordAndGetThrottleMillis(bytes, quota.bytesPerSecond(), nowNanos);
        if (waitMillis > 0) {
            exchange.loop().run(() -> exchange.connection().pause(waitMillis));
        }
        return waitMillis;
    }

    /** A full bucket is as good as none. If too few are full, newcomers share one. */
    private QuotaBucket bucketOf(ClientQuota quota, long nowNanos) {
        if (buckets.size() >= MAX_BUCKETS && Math.abs(nowNanos - sweptAtNanos) > TimeUnit.SECONDS.toNanos(1)) {
            sweptAtNanos = nowNanos;
            buckets.values().removeIf(bucket -> bucket.isFull(nowNanos));
        }
        boolean fits = buckets.size() < MAX_BUCKETS || buckets.containsKey(quota);
        return buckets.computeIfAbsent(
                fits ? quota : new ClientQuota(quota.key(), null, null, quota.bytesPerSecond()),
                unused -> new QuotaBucket(nowNanos));
    }

    private final class Throttled<Q extends ApiMessage> implements ApiHandler<Q> {
        private final ApiHandler<Q> handler;
        private final String key;

        Throttled(ApiHandler<Q> handler, String key) {
            this.handler = handler;
            this.key = key;
        }

        @Override
        public ApiSpec<Q> spec() {
            return handler.spec();
        }

        @Override
        public void handle(Q request, RequestExchange exchange) {
            Map<ClientQuotaEntity, Map<String, Double>> quotas =
                    catalog.access().quotas();
            ClientQuota quota = quotas.isEmpty()
                    ? null
                    : ClientQuota.find(
                            quotas, key, exchange.connection().login().user(), exchange.clientId());
            if (quota == null) {
                handler.handle(request, exchange);
            } else if (request instanceof ProduceRequestData produce) {
                handler.handle(request, produce(produce, exchange, quota));
            } else if (request instanceof ShareFetchRequestData fetch) {
                handler.handle(request, shareFetch(fetch, exchange, quota));
            } else {
                handler.handle(request, fetch((FetchRequestData) request, exchange, quota));
            }
        }
    }
}
