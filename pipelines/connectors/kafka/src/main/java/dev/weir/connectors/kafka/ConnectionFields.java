package dev.weir.connectors.kafka;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the input and the output share: addresses, TLS and SASL. */
final class ConnectionFields {
    private final Field<List<String>> brokers;
    private final Field<String> clientId;
    private final Field<Duration> metadataMaxAge;

    private final Field<SaslFields.Login> sasl;

    ConnectionFields(KafkaDialect dialect, FieldList fields) {
        brokers = fields.add(
                dialect.choose("addresses", "seed_brokers"),
                Type.listOf(Type.string()).convert(FieldList::splitAtCommas),
                "[]",
                "The brokers to start from. Under `weir serve`, the node itself if there are none.");
        clientId = fields.add("client_id", Type.string(), "weir", "How the client names itself to the brokers.");
        metadataMaxAge = fields.add(
                "metadata_max_age", Type.duration(), "1m", "How often to look for new topics and partitions.");
        fields.add(TlsBlock.FIELD);
        sasl = fields.add("sasl", SaslFields.type(dialect), dialect.choose("{}", "[]"), "Authentication.");
        fields.tuning(dialect.choose(
                new String[] {"target_version", "debug"},
                new String[] {"request_timeout_overhead", "conn_idle_timeout", "tcp"}));
    }

    Duration metadataMaxAge(Config config) {
        return config.get(metadataMaxAge);
    }

    Map<String, Object> properties(Config config, Context context) throws IOException {
        List<String> addresses = config.get(brokers).isEmpty() ? context.defaultBrokers() : config.get(brokers);
        FieldList.require(!addresses.isEmpty(), brokers.name() + " names no broker");
        Map<String, Object> login = config.get(sasl).properties(context);
        Map<String, Object> properties = new HashMap<>(login);
        boolean encrypted = config.get(TlsBlock.FIELD).isEnabled();
        if (encrypted) {
            properties.putAll(TlsEngines.properties(config.get(TlsBlock.FIELD).context()));
        }
        properties.put("security.protocol", (login.isEmpty() ? "" : "SASL_") + (encrypted ? "SSL" : "PLAINTEXT"));
        properties.put("bootstrap.servers", String.join(",", addresses));
        properties.put("client.id", config.get(clientId));
        properties.put("metadata.max.age.ms", FieldList.millis(metadataMaxAge(config)));
        properties.put("enable.metrics.push", false);
        // The JMX reporter complains when two clients share an id, as the components of a pipeline do.
        properties.put("metric.reporters", "");
        return properties;
    }
}
