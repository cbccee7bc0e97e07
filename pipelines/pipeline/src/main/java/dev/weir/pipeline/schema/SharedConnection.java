package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The top-level {@code redpanda} block, whose fields go to each component of that kind that names no brokers. */
public final class SharedConnection {
    private static final List<String> CONNECTION =
            List.of("seed_brokers", "client_id", "tls", "sasl", "metadata_max_age");

    private SharedConnection() {}

    /** Call before the config is read. */
    public static void noteIn(YamlNode root, ParseContext parsing) {
        if (root instanceof YamlNode.Block config
                && config.entries().get("redpanda") != null
                && config.entries().get("redpanda").value() instanceof YamlNode.Block shared) {
            parsing.sharedConnection = shared.entries();
        }
    }

    static YamlNode fillIn(String component, YamlNode config, ParseContext parsing) {
        if (!component.matches("redpanda(_common)?|kafka_franz")
                || !(config instanceof YamlNode.Block own)
                || own.entries().containsKey("seed_brokers")) {
            return config;
        }
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(own.entries());
        parsing.sharedConnection.forEach((name, entry) -> {
            if (CONNECTION.contains(name)) {
                entries.putIfAbsent(name, entry);
            }
        });
        return new YamlNode.Block(own.place(), entries);
    }
}
