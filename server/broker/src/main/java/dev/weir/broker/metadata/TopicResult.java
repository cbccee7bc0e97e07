package dev.weir.broker.metadata;

import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * How one {@link TopicChange} ended.
 *
 * @param topic as the change left it, or would have if it was only to be validated; null on an error
 */
public record TopicResult(ApiError error, @Nullable TopicRecord topic) {
    static TopicResult of(TopicRecord topic) {
        return new TopicResult(ApiError.NONE, topic);
    }

    public static TopicResult refused(ApiError error) {
        return new TopicResult(error, null);
    }
}
