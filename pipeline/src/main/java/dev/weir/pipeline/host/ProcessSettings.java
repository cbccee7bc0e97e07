package dev.weir.pipeline.host;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.assembly.ProcessLayout;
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
        Config http = root.get(ProcessLayout.HTTP);
        Config logger = root.get(ProcessLayout.LOGGER);
        return new ProcessSettings(
                new Http(
                        http.get(ProcessLayout.HTTP_ENABLED),
                        http.get(ProcessLayout.HTTP_ADDRESS),
                        http.get(ProcessLayout.HTTP_ROOT_PATH)),
                new Logging(
                        logger.get(ProcessLayout.LOG_LEVEL),
                        logger.get(ProcessLayout.LOG_FORMAT).equals("json"),
                        logger.get(ProcessLayout.LOG_TIMESTAMP),
                        logger.get(ProcessLayout.LOG_LEVEL_NAME),
                        logger.get(ProcessLayout.LOG_TIMESTAMP_NAME),
                        logger.get(ProcessLayout.LOG_MESSAGE_NAME),
                        logger.get(ProcessLayout.LOG_STATIC_FIELDS)),
                !root.get(ProcessLayout.METRICS).isSet(ProcessLayout.NO_METRICS),
                root.get(ProcessLayout.SHUTDOWN_DELAY),
                root.get(ProcessLayout.SHUTDOWN_TIMEOUT));
    }
}
