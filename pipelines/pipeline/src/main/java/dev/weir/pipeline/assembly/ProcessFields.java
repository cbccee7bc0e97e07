package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.NodeShape;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.pipeline.yaml.YamlNode;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The top-level fields that concern the process around a pipeline. */
public final class ProcessFields {
    public static final Field<Boolean> HTTP_ENABLED =
            Field.withDefault("enabled", Type.bool(), "true", "Whether to serve `/ping`, `/ready` and `/metrics`.");
    public static final Field<InetSocketAddress> HTTP_ADDRESS = Field.withDefault(
            "address", Type.string().convert(ProcessFields::address), "127.0.0.1:4195", "Where to serve them.");
    public static final Field<String> HTTP_ROOT_PATH =
            Field.withDefault("root_path", Type.string(), "/benthos", "A prefix under which they are also served.");
    private static final String USE_A_PROXY = "Put a reverse proxy in front.";
    public static final Field<Config> HTTP = Field.withDefault(
            "http",
            Type.block(
                    HTTP_ENABLED,
                    HTTP_ADDRESS,
                    HTTP_ROOT_PATH,
                    Field.tuning("debug_endpoints"),
                    Field.unsupported("cert_file", USE_A_PROXY),
                    Field.unsupported("key_file", USE_A_PROXY),
                    Field.unsupported("cors", USE_A_PROXY),
                    Field.unsupported("basic_auth", USE_A_PROXY)),
            "{}",
            "The HTTP listener.");

    public static final Field<String> LOG_LEVEL = Field.withDefault(
            "level",
            Type.choice("OFF", "NONE", "FATAL", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "ALL"),
            "INFO",
            "The least severe level that is logged.");
    public static final Field<String> LOG_FORMAT =
            Field.withDefault("format", Type.choice("logfmt", "json"), "logfmt", "The form of a line.");
    public static final Field<Boolean> LOG_TIMESTAMP =
            Field.withDefault("add_timestamp", Type.bool(), "true", "Whether lines carry the time.");
    public static final Field<String> LOG_LEVEL_NAME =
            Field.withDefault("level_name", Type.string(), "level", "The name of the level's field.");
    public static final Field<String> LOG_TIMESTAMP_NAME =
            Field.withDefault("timestamp_name", Type.string(), "time", "The name of the time's field.");
    public static final Field<String> LOG_MESSAGE_NAME =
            Field.withDefault("message_name", Type.string(), "msg", "The name of the message's field.");
    public static final Field<Map<String, String>> LOG_STATIC_FIELDS =
            Field.withDefault("static_fields", Type.mapOf(Type.string()), "{}", "Added to every line.");
    public static final Field<Config> LOGGER = Field.withDefault(
            "logger",
            Type.block(
                    LOG_LEVEL,
                    LOG_FORMAT,
                    LOG_TIMESTAMP,
                    LOG_LEVEL_NAME,
                    LOG_TIMESTAMP_NAME,
                    LOG_MESSAGE_NAME,
                    LOG_STATIC_FIELDS,
                    Field.unsupported("file", "Logs go to standard error.")),
            "{}",
            "Logging.");

    public static final Field<Optional<Config>> NO_METRICS = Field.optional("none", Type.block(), "Serve no metrics.");
    public static final Field<Optional<Mapping>> METRICS_MAPPING = Field.optional(
            "mapping",
            Type.mapping(),
            "Renames or deletes each series, whose name is `this` and whose labels are the metadata. Series that become alike are added up.");
    public static final Field<Config> METRICS = Field.withDefault("metrics", metrics(), "{}", "Metrics.");

    public static final Field<Duration> SHUTDOWN_DELAY = Field.withDefault(
            "shutdown_delay",
            Type.durationOrEmpty(),
            "0s",
            "How long the HTTP listener stays up after the pipeline ends.");
    public static final Field<Duration> SHUTDOWN_TIMEOUT =
            Field.withDefault("shutdown_timeout", Type.duration(), "20s", "The deadline for draining on shutdown.");

    static final Field<List<String>> SEED_BROKERS = Field.withDefault(
            "seed_brokers", Type.listOf(Type.string()), "[]", "For Kafka components that name no broker.");
    public static final Field<String> PIPELINE_ID =
            Field.withDefault("pipeline_id", Type.string(), "", "The key of the records in the two topics.");
    public static final Field<Optional<String>> LOGS_TOPIC = Field.optional(
            "logs_topic",
            Type.string(),
            "Under `weir run`, a topic that gets a copy of the log. Lines are dropped from that copy while 10,000 wait.");
    public static final Field<String> LOGS_LEVEL = Field.withDefault(
            "logs_level",
            Type.choice("debug", "info", "warn", "error"),
            "info",
            "The least severe level that is copied, of those that `logger.level` lets through.");
    public static final Field<Optional<String>> STATUS_TOPIC = Field.optional(
            "status_topic",
            Type.string(),
            "Under `weir run`, a topic that gets a record at the start, every 30 seconds, and at the end.");
    public static final Field<Config> REDPANDA = Field.withDefault(
            "redpanda",
            Type.block(Stream.<Field<?>>concat(
                            Stream.of(
                                    SEED_BROKERS,
                                    shared("client_id"),
                                    shared("tls"),
                                    shared("sasl"),
                                    shared("metadata_max_age"),
                                    PIPELINE_ID,
                                    LOGS_TOPIC,
                                    LOGS_LEVEL,
                                    STATUS_TOPIC),
                            Stream.of(
                                            "rack_id",
                                            "request_timeout_overhead",
                                            "conn_idle_timeout",
                                            "tcp",
                                            "partitioner",
                                            "idempotent_write",
                                            "compression",
                                            "allow_auto_topic_creation",
                                            "timeout",
                                            "max_message_bytes",
                                            "broker_write_max_bytes")
                                    .map(Field::tuning))
                    .toList()),
            "{}",
            "The shared Kafka connection.");

    static final List<Field<?>> FIELDS =
            List.of(HTTP, LOGGER, METRICS, SHUTDOWN_DELAY, SHUTDOWN_TIMEOUT, REDPANDA, Field.tuning("tracer"));

    private ProcessFields() {}

    /** For a config that does not own its process. */
    public static void checkHosted(YamlNode root, LintProblems lint) {
        Map<String, YamlNode.Entry> entries = root instanceof YamlNode.Block block ? block.entries() : Map.of();
        for (Field<?> end : List.of(ConfigFields.INPUT, ConfigFields.OUTPUT)) {
            YamlNode.Entry entry = entries.get(end.name());
            if (entry == null || entry.value().isBlank()) {
                lint.error(root.place(), end.name() + " is missing; it has a default only under 'weir run'");
            }
        }
        for (Field<?> block : List.of(LOGGER, METRICS, SHUTDOWN_DELAY)) {
            YamlNode.Entry entry = entries.get(block.name());
            if (entry != null) {
                lint.warn(entry.keyPlace(), block.name() + " is ignored, because the node's own settings apply");
            }
        }
    }

    private static Field<Optional<YamlNode>> shared(String name) {
        return Field.optional(
                name,
                new Type<>(new NodeShape()),
                "For each `redpanda` or `kafka_franz` component that names no broker and lacks this field.");
    }

    private static Type<Config> metrics() {
        List<Field<?>> fields = new ArrayList<>();
        Stream<String> options = Stream.of(
                "use_histogram_timing",
                "histogram_buckets",
                "summary_quantiles_objectives",
                "add_process_metrics",
                "add_go_metrics",
                "push_interval",
                "push_job_name",
                "push_basic_auth");
        Stream<Field<Void>> prometheus = Stream.concat(
                options.map(Field::tuning),
                Stream.of("push_url", "file_output_path").map(name -> Field.unsupported(name, "Scrape /metrics.")));
        fields.add(Field.optional("prometheus", Type.block(prometheus.toList()), "Serve `/metrics`; the default."));
        fields.add(NO_METRICS);
        fields.add(METRICS_MAPPING);
        for (String exporter : List.of("aws_cloudwatch", "influxdb", "json_api", "logger", "statsd")) {
            fields.add(Field.unsupportedUnless(exporter, "none", "Scrape /metrics."));
        }
        return Type.block(fields);
    }

    private static InetSocketAddress address(String text) {
        Matcher parts = Pattern.compile("\\[?(.*?)]?:(\\d{1,5})").matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected HOST:PORT");
        }
        String host = parts.group(1).isEmpty() ? "0.0.0.0" : parts.group(1);
        return InetSocketAddress.createUnresolved(host, Integer.parseInt(parts.group(2)));
    }
}
