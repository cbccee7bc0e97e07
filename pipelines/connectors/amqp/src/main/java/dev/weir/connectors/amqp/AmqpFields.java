package dev.weir.connectors.amqp;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Regex;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The fields of the AMQP components, apart from their code, so that lint does not load the client. */
final class AmqpFields {
    private static final Set<String> URL_OPTIONS = Set.of("heartbeat", "connection_timeout", "channel_max");

    /** RabbitMQ refuses these as text. */
    private static final Pattern NUMERIC_ARGUMENT =
            Pattern.compile("x-(expires|delivery-limit|.*-(ttl|length|bytes|priority|size|timeout))");

    static final Field<List<ServerUrl>> URLS = Field.required(
            "urls",
            ServerUrl.listType("amqp", Map.of("amqp", 5672, "amqps", 5671)).convert(AmqpFields::checked),
            "Tried in turn, such as `amqp://user:password@host:5672/vhost`.");
    static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Create it if it is missing.");
    static final Field<Boolean> DURABLE =
            Field.withDefault("durable", Type.bool(), "true", "Whether it outlives a restart of the server.");
    static final Field<Map<String, Object>> ARGUMENTS = Field.withDefault(
            "arguments",
            Type.mapOf(Type.string()).convert(AmqpFields::typed),
            "{}",
            "Those that the server defines, whose names start with `x-`.");

    static final Field<String> QUEUE = Field.required("queue", Type.string(), "The queue to read.");
    static final Field<Boolean> AUTO_DELETE =
            Field.withDefault("auto_delete", Type.bool(), "false", "Delete it when its last consumer leaves.");
    static final Field<Config> QUEUE_DECLARE = Field.withDefault(
            "queue_declare", Type.block(ENABLED, DURABLE, AUTO_DELETE, ARGUMENTS), "{}", "How to create the queue.");
    static final Field<String> BOUND_EXCHANGE = Field.withDefault("exchange", Type.string(), "", "It must exist.");
    static final Field<String> BOUND_KEY = Field.withDefault("key", Type.string(), "", "The binding's key.");
    static final Field<List<Config>> BINDINGS = Field.withDefault(
            "bindings_declare",
            Type.listOf(Type.block(BOUND_EXCHANGE, BOUND_KEY)),
            "[]",
            "The exchanges to bind the queue to.");
    static final Field<String> CONSUMER_TAG =
            Field.withDefault("consumer_tag", Type.string(), "", "By default the server chooses one.");
    static final Field<Boolean> AUTO_ACK = Field.withDefault(
            "auto_ack",
            Type.bool(),
            "false",
            "Have the server forget a message as it sends it. A stop or a crash then **loses** messages.");
    static final Field<List<Regex>> REJECT_PATTERNS = Field.withDefault(
            "nack_reject_patterns",
            Type.listOf(Type.regex()),
            "[]",
            "A message whose failure matches one is rejected, so the server drops or dead-letters it. With any pattern, other failures return it to"
                    + " the queue, and are not retried in place.");
    static final Field<Integer> PREFETCH_COUNT = Field.withDefault(
            "prefetch_count",
            Type.integer(0, 65_535),
            "10",
            "How many messages may be unacknowledged, which is also the most that an output's batch can have. With a `system_window` the default is 0, which is no limit.");
    static final Field<Integer> PREFETCH_SIZE = Field.withDefault(
            "prefetch_size", Type.integer(0), "0", "The same in bytes, which RabbitMQ does not support.");

    static final Field<Interpolation> EXCHANGE =
            Field.required("exchange", Type.interpolation(), "With an empty name, `key` is the name of a queue.");
    static final Field<String> EXCHANGE_TYPE = Field.withDefault(
            "type",
            Type.choice("direct", "fanout", "topic", "headers", "x-custom"),
            "direct",
            "With `topic`, each `/` in `key` and `type` becomes a dot.");
    static final Field<Config> EXCHANGE_DECLARE = Field.withDefault(
            "exchange_declare",
            Type.block(ENABLED, EXCHANGE_TYPE, DURABLE, ARGUMENTS),
            "{}",
            "How to create the exchange.");
    static final Field<Interpolation> KEY = Field.withDefault("key", Type.interpolation(), "", "The routing key.");
    static final Field<Interpolation> CONTENT_TYPE = property("content_type", "application/octet-stream");
    static final Field<Interpolation> TYPE = property("type", "");
    static final Field<Interpolation> CONTENT_ENCODING = property("content_encoding", "");
    static final Field<Interpolation> CORRELATION_ID = property("correlation_id", "");
    static final Field<Interpolation> REPLY_TO = property("reply_to", "");
    static final Field<Interpolation> EXPIRATION = property("expiration", "");
    static final Field<Interpolation> MESSAGE_ID = property("message_id", "");
    static final Field<Interpolation> USER_ID = property("user_id", "");
    static final Field<Interpolation> APP_ID = property("app_id", "");
    static final Field<Interpolation> PRIORITY =
            Field.withDefault("priority", Type.interpolation(), "", "From 0 to 9.");
    static final Field<MetadataFilter> METADATA = Field.withDefault(
            "metadata",
            MetadataFilter.EXCLUDING,
            "{}",
            "The metadata to send as headers, with a dash for each underscore.");
    static final Field<Boolean> PERSISTENT = Field.withDefault(
            "persistent",
            Type.bool(),
            "true",
            "If false, as is Benthos's default, a restart of the server **loses** the message.");
    static final Field<Optional<Boolean>> MANDATORY = Field.optional(
            "mandatory",
            Type.bool(),
            "Whether a message that reaches no queue fails, and is not dropped. By default it does if `exchange` is empty.");
    static final Field<Duration> TIMEOUT = Field.withDefault(
            "timeout", Type.durationOrEmpty(), "0s", "How long to wait for a batch's confirmations; 0 means for ever.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    private AmqpFields() {}

    static List<Component> components() {
        return List.of(
                Component.input(
                        "amqp_0_9",
                        "Reads a queue of RabbitMQ, and acknowledges a message once it is written. Metadata: `amqp_exchange`, `amqp_routing_key`,"
                                + " `amqp_redelivered`, `amqp_consumer_tag`, `amqp_delivery_tag`, each property, such as `amqp_content_type`, and the"
                                + " headers, with an underscore for each dash.",
                        Type.block(
                                URLS,
                                QUEUE,
                                QUEUE_DECLARE,
                                BINDINGS,
                                CONSUMER_TAG,
                                AUTO_ACK,
                                REJECT_PATTERNS,
                                PREFETCH_COUNT,
                                PREFETCH_SIZE,
                                TlsBlock.FIELD),
                        (config, context) -> AmqpInput.of(config, context)),
                Component.output(
                        "amqp_0_9",
                        "Publishes to an exchange of RabbitMQ, and acknowledges once the server has confirmed the message.",
                        Type.block(
                                URLS,
                                EXCHANGE,
                                EXCHANGE_DECLARE,
                                KEY,
                                TYPE,
                                CONTENT_TYPE,
                                CONTENT_ENCODING,
                                CORRELATION_ID,
                                REPLY_TO,
                                EXPIRATION,
                                MESSAGE_ID,
                                USER_ID,
                                APP_ID,
                                PRIORITY,
                                METADATA,
                                PERSISTENT,
                                MANDATORY,
                                TIMEOUT,
                                MAX_IN_FLIGHT,
                                BatchPolicy.FIELD,
                                TlsBlock.FIELD,
                                Field.unsupported("immediate", "RabbitMQ refuses it; set expiration to 0 instead.")),
                        (config, context) -> AmqpOutput.of(config, context)));
    }

    private static Field<Interpolation> property(String name, String defaultText) {
        return Field.withDefault(name, Type.interpolation(), defaultText, "The message's property of this name.");
    }

    private static List<ServerUrl> checked(List<ServerUrl> urls) {
        urls.forEach(url -> url.query().forEach((name, value) -> {
            if (!URL_OPTIONS.contains(name) || !value.matches("\\d{1,9}")) {
                throw new IllegalArgumentException(
                        "a URL's only options are the numbers heartbeat, connection_timeout and channel_max; certificates go in tls");
            }
        }));
        return urls;
    }

    private static Map<String, Object> typed(Map<String, String> arguments) {
        Map<String, Object> typed = new LinkedHashMap<>(arguments);
        arguments.forEach((name, text) -> {
            if (NUMERIC_ARGUMENT.matcher(name).matches() && text.matches("-?\\d{1,18}")) {
                typed.put(name, Long.parseLong(text));
            } else if (name.equals("x-single-active-consumer")) {
                typed.put(name, Boolean.parseBoolean(text));
            }
        });
        return typed;
    }
}
