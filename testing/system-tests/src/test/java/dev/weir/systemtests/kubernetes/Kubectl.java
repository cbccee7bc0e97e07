package dev.weir.systemtests.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.harness.ControlPlane;
import dev.weir.harness.Program;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** kubectl in one namespace. */
record Kubectl(ControlPlane cluster, String namespace) {
    Program with(String... arguments) {
        return cluster.tool("kubectl").with("--namespace=" + namespace).with(arguments);
    }

    void create(String yaml) throws Exception {
        with("create", "-f", "-").run(yaml).orThrow();
    }

    JsonNode get(String... what) throws Exception {
        return new ObjectMapper()
                .readTree(with("get", "--output=json").with(what).run().orThrow());
    }

    Map<String, String> secret(String name) throws Exception {
        Map<String, String> values = new HashMap<>();
        get("secret", name)
                .get("data")
                .properties()
                .forEach(entry -> values.put(
                        entry.getKey(),
                        new String(Base64.getDecoder().decode(entry.getValue().asText()), UTF_8)));
        return values;
    }
}
