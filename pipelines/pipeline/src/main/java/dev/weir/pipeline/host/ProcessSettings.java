package dev.weir.pipeline.host;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.assembly.ParsedConfig;
import dev.weir.pipeline.assembly.ProcessFields;
import dev.weir.pipeline.metrics.MetricsMapping;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The parts of a config that are for whoever owns the process.
 *
 * @param servesMetrics false under {@code metrics: {none: {}}}
 */
public record ProcessSettings(
        Http http,
        Logging logging,
        boolean servesMetrics,
        List<MetricsMapping> metricsMappings,
        Reports reports,
        Duration shutdownDelay,
        Duration shutdownTimeout) {

    /** The {@code http} block. The address is unresolved. */
    public record Http(boolean enabled, InetSocketAddress address, String rootPath) {}

    /** The {@code logger} block. The level is one of Benthos's, in upper case. */
    public record Logging(
            String level,
            boolean json,
            boolean addTimestamp,
            String levelName,
            String timestampName,
            String messageName,
            Map<String, String> staticFields) {}

    /** What the {@code redpanda} block says about topics that hear of the pipeline. */
    public record Reports(
            String pipelineId, Optional<String> logsTopic, String logsLevel, Optional<String> statusTopic) {}

    public static ProcessSettings of(ParsedConfig plan) {
        Config root = plan.config();
        Config redpanda = root.get(ProcessFields.REDPANDA);
        Config http = root.get(ProcessFields.HTTP);
        Config logger = root.get(ProcessFields.LOGGER);
        return new ProcessSettings(
                new Http(
                        http.get(ProcessFields.HTTP_ENABLED),
                        http.get(ProcessFields.HTTP_ADDRESS),
                        http.get(ProcessFields.HTTP_ROOT_PATH)),
                new Logging(
                        logger.get(ProcessFields.LOG_LEVEL),
                        logger.get(ProcessFields.LOG_FORMAT).equals("json"),
                        logger.get(ProcessFields.LOG_TIMESTAMP),
                        logger.get(ProcessFields.LOG_LEVEL_NAME),
                        logger.get(ProcessFields.LOG_TIMESTAMP_NAME),
                        logger.get(ProcessFields.LOG_MESSAGE_NAME),
                        logger.get(ProcessFields.LOG_STATIC_FIELDS)),
                !root.get(ProcessFields.METRICS).isSet(ProcessFields.NO_METRICS),
                Stream.concat(
                                plan.templateMetrics().stream(),
                                root
                                        .get(ProcessFields.METRICS)
                                        .get(ProcessFields.METRICS_MAPPING)
                                        .map(mapping -> new MetricsMapping("root", mapping))
                                        .stream())
                        .toList(),
                new Reports(
                        redpanda.get(ProcessFields.PIPELINE_ID),
                        redpanda.get(ProcessFields.LOGS_TOPIC),
                        redpanda.get(ProcessFields.LOGS_LEVEL),
                        redpanda.get(ProcessFields.STATUS_TOPIC)),
                root.get(ProcessFields.SHUTDOWN_DELAY),
                root.get(ProcessFields.SHUTDOWN_TIMEOUT));
    }
}
