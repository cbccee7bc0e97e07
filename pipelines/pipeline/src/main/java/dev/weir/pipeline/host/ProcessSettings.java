package dev.weir.pipeline.host;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.assembly.ProcessFields;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;

/**
 * The parts of a config that are for whoever owns the process.
 *
 * @param servesMetrics false under {@code metrics: {none: {}}}
 */
public record ProcessSettings(
        Http http, Logging logging, boolean servesMetrics, Duration shutdownDelay, Duration shutdownTimeout) {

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

    public static ProcessSettings of(Config root) {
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
                root.get(ProcessFields.SHUTDOWN_DELAY),
                root.get(ProcessFields.SHUTDOWN_TIMEOUT));
    }
}
