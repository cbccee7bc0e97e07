package dev.weir.connectors.mqtt;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of the MQTT components, apart from their code, so that lint does not load the client. */
final class MqttFields {
    static final Field<List<ServerUrl>> URLS = Field.required(
            "urls",
            ServerUrl.listType(
                    "tcp",
                    Map.of(
                            "tcp", 1883, "mqtt", 1883, "ssl", 8883, "tls", 8883, "tcps", 8883, "mqtts", 8883, "ws", 80,
                            "wss", 443)),
            "Tried in turn, such as `tcp://host:1883`, `ssl://host:8883` or `ws://host/mqtt`.");
    static final Field<String> CLIENT_ID =
            Field.withDefault("client_id", Type.string(), "", "By default the server chooses one.");
    static final Field<Optional<String>> ID_SUFFIX = Field.optional(
            "dynamic_client_id_suffix",
            Type.choice("nanoid"),
            "Append 21 random characters to `client_id` at each start.");
    static final Field<Duration> CONNECT_TIMEOUT =
            Field.withDefault("connect_timeout", Type.duration(), "30s", "For each URL.");
    static final Field<String> USER = Field.withDefault("user", Type.string(), "", "The user, unless the URL has one.");
    static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The user's password.");
    static final Field<Integer> KEEPALIVE = Field.withDefault(
            "keepalive", Type.integer(0, 65_535), "30", "The seconds of silence after which it pings the server.");
    static final Field<Integer> QOS =
            Field.withDefault("qos", Type.integer(0, 2), "1", "With 0, nothing is confirmed or sent again.");
    static final Field<Boolean> RETAINED = Field.withDefault(
            "retained", Type.bool(), "false", "Have the server keep the message for later subscribers.");
    static final Field<Boolean> WILL_ENABLED = Field.withDefault("enabled", Type.bool(), "false", "Leave a will.");
    static final Field<Integer> WILL_QOS = Field.withDefault("qos", Type.integer(0, 2), "0", "Its quality of service.");
    static final Field<String> WILL_TOPIC = Field.withDefault("topic", Type.string(), "", "Its topic.");
    static final Field<String> WILL_PAYLOAD = Field.withDefault("payload", Type.string(), "", "Its text.");
    static final Field<Config> WILL = Field.withDefault(
            "will",
            Type.block(WILL_ENABLED, WILL_QOS, RETAINED, WILL_TOPIC, WILL_PAYLOAD)
                    .convert(will -> {
                        require(!will.get(WILL_ENABLED) || !will.get(WILL_TOPIC).isEmpty(), "a will needs a topic");
                        return will;
                    }),
            "{}",
            "What the server publishes when it loses the connection.");

    static final Field<List<String>> TOPICS =
            Field.required("topics", Type.listOf(Type.string()), "They may have the wildcards `+` and `#`.");
    static final Field<Boolean> CLEAN_SESSION = Field.withDefault(
            "clean_session",
            Type.bool(),
            "true",
            "If false, the server keeps messages for this `client_id` until they are written, also while it is away.");
    static final Field<Integer> SERVER_WINDOW = Field.withDefault(
            "server_max_in_flight",
            Type.integer(0),
            "10",
            "With `clean_session: false`: how many unacknowledged messages the server sends at least, or 0 if it has no limit. The output's batches"
                    + " wait for no more than that. Benthos lacks this field.");

    static final Field<Interpolation> TOPIC = Field.required("topic", Type.interpolation(), "The topic to publish to.");
    static final Field<Duration> WRITE_TIMEOUT = Field.withDefault(
            "write_timeout",
            Type.duration(),
            "3s",
            "How long to wait for a batch's confirmations, where a `fallback` or the like can act on their absence.");
    static final Field<Optional<Interpolation>> RETAINED_INTERPOLATED = Field.optional(
            "retained_interpolated",
            Type.interpolation(),
            "`true` or `false` for each message, in place of `retained`.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    private MqttFields() {}

    static List<Component> components() {
        return List.of(
                Component.input(
                        "mqtt",
                        "Subscribes to MQTT topics. The server can deliver a message again only with `clean_session: false` and a `qos` above 0."
                                + " Otherwise what is published while the input is not connected is lost. Metadata: `mqtt_topic`, `mqtt_qos`,"
                                + " `mqtt_retained`, `mqtt_duplicate` and `mqtt_message_id`.",
                        with(TOPICS, QOS, CLEAN_SESSION, SERVER_WINDOW, InputPolicy.AUTO_REPLAY_NACKS)
                                .convert(config -> {
                                    require(!config.get(TOPICS).isEmpty(), "give at least one of topics");
                                    require(
                                            config.get(CLEAN_SESSION)
                                                    || !config.get(CLIENT_ID).isEmpty()
                                                    || config.get(ID_SUFFIX).isPresent(),
                                            "clean_session: false needs a client_id");
                                    return config;
                                }),
                        (config, context) -> MqttInput.of(config, context)),
                Component.output(
                        "mqtt",
                        "Publishes to an MQTT topic, and acknowledges once the server has confirmed the message.",
                        with(
                                TOPIC,
                                QOS,
                                RETAINED,
                                RETAINED_INTERPOLATED,
                                WRITE_TIMEOUT,
                                MAX_IN_FLIGHT,
                                BatchPolicy.FIELD),
                        (config, context) -> MqttOutput.of(config, context)));
    }

    private static Type<Config> with(Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(List.of(URLS));
        fields.addAll(List.of(own));
        fields.addAll(List.of(CLIENT_ID, ID_SUFFIX, USER, PASSWORD, CONNECT_TIMEOUT, KEEPALIVE, WILL, TlsBlock.FIELD));
        return Type.block(fields);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
