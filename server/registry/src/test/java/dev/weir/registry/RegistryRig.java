package dev.weir.registry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.schemas.ExactJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One node's registry. JSON is written with single quotes. */
final class RegistryRig {
    private final RegistryApi api;
    RegistryRequest.Permissions permissions = (operation, type, name) -> true;

    RegistryRig(SchemaLog log) {
        this(log, Long.MAX_VALUE);
    }

    RegistryRig(SchemaLog log, long maxHeapBytes) {
        api = new RegistryApi(log, maxHeapBytes);
    }

    static String record(String... fields) {
        return "{'type':'record','name':'R','fields':["
                + Stream.of(fields).map(field -> "{'name':" + field + "}").collect(joining(",")) + "]}";
    }

    static String body(String schema, String more) {
        return "{'schema':'" + schema.replace("'", "\\'") + "'" + (more.isEmpty() ? "" : "," + more) + "}";
    }

    /** The answer's JSON, or the error code and its message. */
    String call(String line, String body) {
        String[] parts = line.split("[ ?&]", -1);
        Map<String, List<String>> query = new HashMap<>();
        Stream.of(parts).skip(2).map(pair -> pair.split("=", 2)).forEach(pair -> query.put(pair[0], List.of(pair[1])));
        RegistryApi.Reply reply = api.answer(new RegistryRequest(
                parts[0], List.of(parts[1].substring(1).split("/", -1)), query, body.replace('\'', '"'), permissions));
        if (reply.status() == 200) {
            return reply.body().replace('"', '\'');
        }
        JsonNode error = ExactJson.readSchema(reply.body());
        assertThat(error.get("error_code").asText()).startsWith(Integer.toString(reply.status()));
        return error.get("error_code") + " " + error.get("message").asText();
    }

    String call(String line) {
        return call(line, "");
    }

    String register(String subject, String schema) {
        return register(subject, schema, "");
    }

    String register(String subject, String schema, String more) {
        return call("POST /subjects/" + subject + "/versions", body(schema, more));
    }
}
