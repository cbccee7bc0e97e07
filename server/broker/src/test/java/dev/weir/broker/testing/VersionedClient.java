package dev.weir.broker.testing;

import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersionCollection;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * Sends each request at the advertised version nearest to a target. A scenario that is run for every target, from 0
 * to {@link #highestAdvertised}, therefore uses every version of every API in it.
 */
public final class VersionedClient {
    private final RawClient client;
    private final ApiVersionCollection advertised;
    private final int target;

    public VersionedClient(TestBroker broker, int target) {
        this.client = broker.connect();
        this.advertised = client.call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class)
                .apiKeys();
        this.target = target;
    }

    public static int highestAdvertised(TestBroker broker) {
        return new VersionedClient(broker, 0)
                .advertised.stream().mapToInt(api -> api.maxVersion()).max().orElseThrow();
    }

    public int version(ApiKeys key) {
        var range = advertised.find(key.id);
        return Math.max(range.minVersion(), Math.min(range.maxVersion(), target));
    }

    public <R extends ApiMessage> R call(ApiMessage request, Class<R> responseType) {
        return client.call(request, version(ApiKeys.forId(request.apiKey())), responseType);
    }
}
