package dev.weir.consumer;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.RequestCompletionHandler;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/**
 * A consumer that small fetches cannot make run out of memory. Kafka's bounds only the compressed bytes, and has no hook
 * before it decompresses. So this one puts itself around the private network client, and gives each batch that is compressed, or has very many headers, a {@link BoundedRecordIterator}.
 */
public final class BoundedConsumer<K, V> extends KafkaConsumer<K, V> {
    private final PollAllowance allowance;

    /** Responses name topics by id. The heartbeat thread may handle them too. */
    private final Map<Uuid, String> topicNames = new ConcurrentHashMap<>();

    public BoundedConsumer(
            Map<String, Object> config, Deserializer<K> keys, Deserializer<V> values, ExpansionLimits limits) {
        super(withClassicProtocol(config), keys, values);
        this.allowance = new PollAllowance(limits);
        try {
            Object classic = field(KafkaConsumer.class, "delegate").get(this);
            Object network = field(classic.getClass(), "client").get(classic);
            Field client = field(network.getClass(), "client");
            client.set(network, boundingFetches((KafkaClient) client.get(network)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Kafka's consumer is not the one that Weir was built for", e);
        }
    }

    /** Throws {@link OversizedRecordException}, but never in a poll that has found other records. */
    @Override
    public ConsumerRecords<K, V> poll(Duration timeout) {
        allowance.renew();
        try {
            return super.poll(timeout);
        } catch (KafkaException e) {
            if (e.getCause() instanceof PollAllowance.Spent) {
                return ConsumerRecords.empty();
            }
            throw e.getCause() instanceof OversizedRecordException oversized ? oversized : e;
        }
    }

    private static Map<String, Object> withClassicProtocol(Map<String, Object> config) {
        Map<String, Object> classic = new HashMap<>(config);
        classic.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        return classic;
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private KafkaClient boundingFetches(KafkaClient client) {
        return Proxies.of(KafkaClient.class, (method, arguments) -> {
            // Not before it is sent: the consumer casts the handler of a request that it gives up while that is still
            // waiting.
            if (method.getName().equals("send")
                    && arguments[0] instanceof ClientRequest request
                    && request.requestBuilder() instanceof FetchRequest.Builder fetch) {
                fetch.fetchData().forEach((partition, data) -> topicNames.put(data.topicId, partition.topic()));
                arguments[0] = withBoundedResponse(request);
            }
            return Proxies.forward(client, method, arguments);
        });
    }

    private ClientRequest withBoundedResponse(ClientRequest request) {
        RequestCompletionHandler handler = response -> {
            if (response.responseBody() instanceof FetchResponse fetched) {
                fetched.data().responses().forEach(this::bound);
            }
            request.callback().onComplete(response);
        };
        return new ClientRequest(
                request.destination(),
                request.requestBuilder(),
                request.correlationId(),
                request.makeHeader(request.requestBuilder().latestAllowedVersion())
                        .clientId(),
                request.createdTimeMs(),
                request.expectResponse(),
                request.requestTimeoutMs(),
                handler);
    }

    private void bound(FetchResponseData.FetchableTopicResponse topic) {
        String name = topic.topic().isEmpty() ? topicNames.getOrDefault(topic.topicId(), "") : topic.topic();
        for (FetchResponseData.PartitionData fetched : topic.partitions()) {
            if (fetched.records() instanceof MemoryRecords records && records.sizeInBytes() > 0) {
                TopicPartition partition = new TopicPartition(name, fetched.partitionIndex());
                Iterable<RecordBatch> batches = () -> {
                    ByteBuffer bytes = records.buffer();
                    return StreamSupport.stream(records.batches().spliterator(), false)
                            .map(batch -> bounded(partition, batch, next(bytes, batch.sizeInBytes())))
                            .iterator();
                };
                fetched.setRecords(Proxies.of(
                        Records.class,
                        (method, arguments) -> method.getName().equals("batches")
                                ? batches
                                : Proxies.forward(records, method, arguments)));
            }
        }
    }

    private static ByteBuffer next(ByteBuffer bytes, int size) {
        ByteBuffer part = bytes.slice(bytes.position(), size);
        bytes.position(bytes.position() + size);
        return part;
    }

    private RecordBatch bounded(TopicPartition partition, RecordBatch batch, ByteBuffer bytes) {
        if (!(batch instanceof DefaultRecordBatch expanding)
                || (!batch.isCompressed()
                        && HeaderWeight.ofRecords(bytes.position(DefaultRecordBatch.RECORD_BATCH_OVERHEAD))
                                <= 4L * batch.sizeInBytes())) {
            return batch;
        }
        return Proxies.of(
                RecordBatch.class,
                (method, arguments) -> method.getName().equals("streamingIterator")
                        ? new BoundedRecordIterator(partition, expanding, (BufferSupplier) arguments[0], allowance)
                        : Proxies.forward(batch, method, arguments));
    }
}
