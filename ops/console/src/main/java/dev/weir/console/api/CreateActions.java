package dev.weir.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.console.kafka.ClusterSession;
import dev.weir.http.HttpRefusal;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** The actions that destroy nothing, and so need no plan. */
final class CreateActions {
    private CreateActions() {}

    static JsonObject createTopic(ApiCall call) {
        RequestParameters arguments = call.arguments;
        String name = arguments.text("name");
        if (!call.isAllowedOnCluster(AclOperation.CREATE)) {
            call.require(AclOperation.CREATE, ResourceType.TOPIC, name);
        }
        if (!name.matches("[A-Za-z0-9._-]{1,249}")) {
            throw HttpRefusal.badRequest(
                    "'" + name + "' is not a legal topic name; use up to 249 letters, digits, '.', '_' and '-'");
        }
        var topic = new NewTopic(
                        name,
                        arguments.number("partitions", 1, 1_000_000),
                        arguments.number("replicas", 1, Short.MAX_VALUE).map(Integer::shortValue))
                .configs(arguments.pairs("settings"));
        ClusterSession.await(call.cluster().admin().createTopics(List.of(topic)).all());
        return JsonObject.of("topic", name);
    }

    static JsonObject produce(ApiCall call) {
        RequestParameters arguments = call.arguments;
        String topic = arguments.text("topic");
        call.require(AclOperation.WRITE, ResourceType.TOPIC, topic);
        // Described first, since a producer would create a topic whose name is misspelt.
        int partitions = call.cluster().describe(topic).partitions().size();
        var record = new ProducerRecord<>(
                topic,
                arguments.number("partition", 0, partitions - 1).orElse(null),
                arguments.optional("key").map(key -> key.getBytes(UTF_8)).orElse(null),
                arguments.optional("value").map(value -> value.getBytes(UTF_8)).orElse(null));
        arguments.pairs("headers").forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        RecordMetadata written = call.cluster().produce(record);
        return JsonObject.of("partition", written.partition()).and("offset", written.offset());
    }
}
