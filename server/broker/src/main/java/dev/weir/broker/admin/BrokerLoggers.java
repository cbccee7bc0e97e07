package dev.weir.broker.admin;

import static java.util.Objects.requireNonNull;

import dev.weir.nodesettings.LoggerLevels;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;

/** Kafka's resource of a broker's loggers, as another view of that node's {@code log_level} and {@code log_levels}. */
final class BrokerLoggers {
    /** Kafka's tools change only the loggers that they are shown. */
    private static final List<String> ALWAYS_SHOWN = List.of(
            "dev.weir",
            "dev.weir.broker",
            "dev.weir.broker.access",
            "dev.weir.broker.group",
            "dev.weir.broker.net",
            "dev.weir.broker.transaction",
            "dev.weir.cluster",
            "dev.weir.connectors",
            "dev.weir.console",
            "dev.weir.lag",
            "dev.weir.log",
            "dev.weir.pipeline",
            "dev.weir.tier");

    private BrokerLoggers() {}

    static List<ConfigRow> rowsOf(Settings settings) {
        Map<String, String> levels = LoggerLevels.of(settings);
        return Stream.concat(levels.keySet().stream(), ALWAYS_SHOWN.stream())
                .distinct()
                .sorted()
                .map(logger -> new ConfigRow(
                        logger,
                        ConfigType.STRING,
                        "The least severe message that it logs.",
                        List.of(new ConfigRow.Layer(
                                logger, levelOf(logger, levels), ConfigSource.DYNAMIC_BROKER_LOGGER_CONFIG))))
                .toList();
    }

    private static String levelOf(String logger, Map<String, String> levels) {
        int dot = logger.lastIndexOf('.');
        return Objects.requireNonNullElseGet(
                levels.get(logger), () -> levelOf(dot < 0 ? LoggerLevels.ROOT : logger.substring(0, dot), levels));
    }

    static void checkForm(ConfigAlteration asked) throws ItemRefusal {
        if (asked.replacesAll()) {
            throw new ItemRefusal(
                    Errors.INVALID_REQUEST, "Loggers are changed by IncrementalAlterConfigs, and not by AlterConfigs.");
        }
        for (ConfigAlteration.Step step : asked.steps()) {
            if (step.operation() != AlterConfigOp.OpType.SET && step.operation() != AlterConfigOp.OpType.DELETE) {
                throw new ItemRefusal(Errors.INVALID_REQUEST, "A logger's level cannot take " + step.operation() + ".");
            }
        }
    }

    /** The same change to the node's settings, given those that it has, and those that it would have with none of its own. */
    static ConfigAlteration asSettings(ConfigAlteration asked, Settings current, Settings inherited) {
        List<ConfigAlteration.Step> steps = new ArrayList<>();
        Map<String, String> levels = LoggerLevels.given(current);
        for (ConfigAlteration.Step step : asked.steps()) {
            if (step.key().equalsIgnoreCase(LoggerLevels.ROOT)) {
                steps.add(new ConfigAlteration.Step(NodeSettings.LOG_LEVEL.name(), step.operation(), step.value()));
            } else if (step.operation() == AlterConfigOp.OpType.DELETE) {
                levels.remove(step.key());
            } else {
                levels.put(step.key(), requireNonNull(step.value()).toUpperCase(Locale.ROOT));
            }
        }
        if (!levels.equals(LoggerLevels.given(current))) {
            String list = levels.entrySet().stream()
                    .map(level -> level.getKey() + "=" + level.getValue())
                    .collect(Collectors.joining(","));
            AlterConfigOp.OpType operation = levels.equals(LoggerLevels.given(inherited))
                    ? AlterConfigOp.OpType.DELETE
                    : AlterConfigOp.OpType.SET;
            steps.add(new ConfigAlteration.Step(NodeSettings.LOG_LEVELS.name(), operation, list));
        }
        return asked.withSteps(steps);
    }
}
