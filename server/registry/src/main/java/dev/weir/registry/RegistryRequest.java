package dev.weir.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.schemas.ExactJson;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;

/**
 * One call of the API.
 *
 * @param path its segments below the registry's own path, decoded
 */
public record RegistryRequest(
        String method, List<String> path, Map<String, List<String>> query, String body, Permissions permissions) {
    /** The caller's ACLs. */
    public interface Permissions {
        boolean allow(AclOperation operation, ResourceType type, String name);
    }

    String parameter(String name) {
        return query.getOrDefault(name, List.of()).stream().findFirst().orElse("");
    }

    boolean flag(String name) {
        return parameter(name).equalsIgnoreCase("true");
    }

    /** The part that {@code offset} and {@code limit} ask for. */
    <T> Stream<T> page(Stream<T> all) {
        long limit = number("limit", -1);
        return all.skip(Math.max(0, number("offset", 0))).limit(limit < 0 ? Long.MAX_VALUE : limit);
    }

    private long number(String name, long otherwise) {
        try {
            return parameter(name).isEmpty() ? otherwise : Long.parseLong(parameter(name));
        } catch (NumberFormatException malformed) {
            throw RegistryError.BAD_REQUEST.because("'" + name + "' must be a whole number");
        }
    }

    JsonNode json() {
        JsonNode json = ExactJson.read(
                body.getBytes(UTF_8), reason -> RegistryError.BAD_REQUEST.because("The body is not JSON: " + reason));
        if (!json.isObject()) {
            throw RegistryError.BAD_REQUEST.because("The body must be a JSON object");
        }
        return json;
    }

    /** Empty on the paths that are about the whole registry. */
    String subject() {
        int index = path.get(0).equals("compatibility") ? 2 : 1;
        return index < path.size() ? path.get(index) : "";
    }

    boolean sees(String subject) {
        return permissions.allow(AclOperation.DESCRIBE, ResourceType.TOPIC, topicOf(subject));
    }

    /** Kafka's ACLs know no subjects, so those of the topic count. The empty subject stands for the cluster. */
    void require(AclOperation operation, String subject) {
        if (!(subject.isEmpty()
                ? permissions.allow(operation, ResourceType.CLUSTER, Resource.CLUSTER_NAME)
                : permissions.allow(operation, ResourceType.TOPIC, topicOf(subject)))) {
            throw RegistryError.FORBIDDEN.because(
                    "This needs the right to " + operation.name().toLowerCase(Locale.ROOT)
                            + (subject.isEmpty() ? " on the cluster" : " on the topic '" + topicOf(subject) + "'"));
        }
    }

    private static String topicOf(String subject) {
        return subject.replaceFirst("-(key|value)$", "");
    }
}
