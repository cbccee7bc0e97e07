package dev.weir.broker.stats;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.ApiKeys;

/** For each API, the time from decoding a request to having its response ready. */
public final class RequestStats {
    private final Map<ApiKeys, LatencyHistogram> byApi = new ConcurrentHashMap<>();

    public void record(ApiKeys api, long tookNanos) {
        // Unlike get, computeIfAbsent may lock even when the key is there.
        LatencyHistogram timings = byApi.get(api);
        (timings != null ? timings : byApi.computeIfAbsent(api, unused -> new LatencyHistogram())).add(tookNanos);
    }

    /** The APIs that have been used. */
    public Map<ApiKeys, LatencyHistogram> byApi() {
        return Collections.unmodifiableMap(byApi);
    }
}
