package dev.weir.broker.stats;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.TopicId;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Bytes and errors, by API and by topic. Only topics that exist are counted, so clients cannot make it grow by naming
 * others. Safe to use from any thread, and counting bytes takes no lock.
 */
public final class TrafficStats {
    /** So that a node with few topics does not look for deleted ones at each new one. */
    private static final int SPARE_TOPICS = 64;

    private final Catalog catalog;
    private final Map<ApiKeys, Traffic> byApi = new EnumMap<>(ApiKeys.class);
    private final Map<TopicId, Traffic> byTopic = new ConcurrentHashMap<>();

    public TrafficStats(Catalog catalog) {
        this.catalog = catalog;
        for (ApiKeys api : ApiKeys.values()) {
            byApi.put(api, new Traffic());
        }
    }

    public void countRequest(ApiKeys api, int bytes) {
        of(api).received.add(bytes);
    }

    public void countResponse(ApiKeys api, long bytes) {
        of(api).sent.add(bytes);
    }

    public void countAppended(Topic topic, int bytes) {
        counterOf(topic).received.add(bytes);
    }

    /** Counts a response's errors, and the records in it. */
    public void countContentOf(ApiMessage response) {
        if (response instanceof ProduceResponseData produce) {
            for (ProduceResponseData.TopicProduceResponse answers : produce.responses()) {
                for (ProduceResponseData.PartitionProduceResponse answer : answers.partitionResponses()) {
                    if (answer.errorCode() != Errors.NONE.code()) {
                        countError(ApiKeys.PRODUCE, answer.errorCode(), find(answers.topicId(), answers.name()));
                    }
                }
            }
        } else if (response instanceof FetchResponseData fetch) {
            countError(ApiKeys.FETCH, fetch.errorCode(), null);
            fetch.responses().forEach(this::countFetched);
        } else if (response instanceof ShareFetchResponseData fetch) {
            countError(ApiKeys.SHARE_FETCH, fetch.errorCode(), null);
            fetch.responses().forEach(this::countAcquired);
        } else {
            ErrorCodes.forEachIn(response, code -> countError(ApiKeys.forId(response.apiKey()), (short) code, null));
        }
    }

    private void countFetched(FetchResponseData.FetchableTopicResponse answers) {
        Topic topic = find(answers.topicId(), answers.topic());
        long bytes = 0;
        for (FetchResponseData.PartitionData answer : answers.partitions()) {
            countError(ApiKeys.FETCH, answer.errorCode(), topic);
            bytes += answer.records() == null ? 0 : answer.records().sizeInBytes();
        }
        if (topic != null && bytes > 0) {
            counterOf(topic).sent.add(bytes);
        }
    }

    private void countAcquired(ShareFetchResponseData.ShareFetchableTopicResponse answers) {
        Topic topic = catalog.topic(TopicId.of(answers.topicId()));
        for (ShareFetchResponseData.PartitionData answer : answers.partitions()) {
            countError(ApiKeys.SHARE_FETCH, answer.errorCode(), topic);
            countError(ApiKeys.SHARE_FETCH, answer.acknowledgeErrorCode(), topic);
            if (topic != null) {
                counterOf(topic).sent.add(answer.records().sizeInBytes());
            }
        }
    }

    private void countError(ApiKeys api, short code, @Nullable Topic topic) {
        if (code != Errors.NONE.code()) {
            var error = new ApiFailure(api, Errors.forCode(code));
            of(api).count(error);
            if (topic != null) {
                counterOf(topic).count(error);
            }
        }
    }

    private @Nullable Topic find(Uuid id, String name) {
        return id.equals(Uuid.ZERO_UUID) ? catalog.topic(name) : catalog.topic(TopicId.of(id));
    }

    private Traffic counterOf(Topic topic) {
        // Unlike get, computeIfAbsent may lock even when the key is there.
        Traffic known = byTopic.get(topic.id());
        if (known != null) {
            return known;
        }
        if (byTopic.size() > 2 * catalog.topics().size() + SPARE_TOPICS) {
            byTopic.keySet().removeIf(id -> catalog.topic(id) == null);
        }
        return byTopic.computeIfAbsent(topic.id(), unused -> new Traffic());
    }

    /** Whole requests and responses, with their headers. */
    public Traffic of(ApiKeys api) {
        return requireNonNull(byApi.get(api));
    }

    /** The batches that were appended and fetched, and the errors of Produce and Fetch. */
    public Traffic of(Topic topic) {
        return Objects.requireNonNullElseGet(byTopic.get(topic.id()), Traffic::new);
    }

    int countedTopics() {
        return byTopic.size();
    }

    public record ApiFailure(ApiKeys api, Errors error) {}

    /** Of one API or one topic. */
    public static final class Traffic {
        private final LongAdder received = new LongAdder();
        private final LongAdder sent = new LongAdder();
        private final Map<ApiFailure, Long> errors = new ConcurrentHashMap<>();

        private void count(ApiFailure error) {
            errors.merge(error, 1L, Long::sum);
        }

        public long receivedBytes() {
            return received.sum();
        }

        public long sentBytes() {
            return sent.sum();
        }

        public Map<ApiFailure, Long> errors() {
            return Collections.unmodifiableMap(errors);
        }
    }
}
