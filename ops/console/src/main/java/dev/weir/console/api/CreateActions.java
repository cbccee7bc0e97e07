package dev.weir.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.acl.AclOperation;

/** The actions that destroy nothing, and so need no plan. */
final class CreateActions {
    private CreateActions() {}

    static JsonObject createTopic(ApiCall call) {
        RequestParameters arguments = call.arguments;
        String name = arguments.text("name");
        call.topics()
                .create(
                        name,
                        arguments.number("partitions", 1, 1_000_000),
                        arguments.number("replicas", 1, Short.MAX_VALUE).map(Integer::shortValue),
                        arguments.pairs("settings"));
        return JsonObject.of("topic", name);
    }

    static JsonObject produce(ApiCall call) {
        RequestParameters arguments = call.arguments;
        String topic = arguments.text("topic");
        int partitions = call.topics()
                .describeFor(AclOperation.WRITE, topic)
                .partitions()
                .size();
        var record = new ProducerRecord<>(
                topic,
                arguments.number("partition", 0, partitions - 1).orElse(null),
                arguments.optional("key").map(key -> key.getBytes(UTF_8)).orElse(null),
                arguments
                        .optional("value")
                        .map(value -> value.getBytes(UTF_8))
                        .map(value -> arguments
                                .optional("subject")
                                .map(subject -> call.schemas().encode(subject, value))
                                .orElse(value))
                        .orElse(null));
        arguments
                .entries("headers")
                .forEach(header ->
                        record.headers().add(header.getKey(), header.getValue().getBytes(UTF_8)));
        RecordMetadata written = call.topics().produce(record);
        return JsonObject.of("partition", written.partition()).and("offset", written.offset());
    }
}
