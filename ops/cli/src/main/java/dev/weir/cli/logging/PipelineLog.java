package dev.weir.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.host.ProcessSettings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pipeline's log on standard error, in the form that its {@code logger} block asks for. */
public final class PipelineLog extends LayoutBase<ILoggingEvent> {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w.,:/@+-]+");

    private final ProcessSettings.Logging config;

    private PipelineLog(ProcessSettings.Logging config) {
        this.config = config;
    }

    /** For a command that runs processors in passing. */
    public static void warningsOnly() {
        NodeLog.start(new TextLayout(), Level.WARN);
    }

    public static void start(ProcessSettings.Logging config) {
        Level level = switch (config.level()) {
            case "NONE" -> Level.OFF;
            case "FATAL" -> Level.ERROR;
            case "ALL" -> Level.TRACE;
            default -> Level.toLevel(config.level());
        };
        NodeLog.start(new PipelineLog(config), level);
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        Map<String, String> fields = new LinkedHashMap<>();
        if (config.addTimestamp()) {
            fields.put(config.timestampName(), TextLayout.TIME.format(event.getInstant()));
        }
        fields.put(config.levelName(), event.getLevel().toString().toLowerCase(Locale.ROOT));
        fields.put(config.messageName(), event.getFormattedMessage());
        fields.put("logger", event.getLoggerName());
        config.staticFields().forEach(fields::putIfAbsent);
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> fields.putIfAbsent(pair.key, String.valueOf(pair.value)));
        }
        if (event.getThrowableProxy() != null) {
            fields.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
        if (config.json()) {
            return Json.toText(fields) + "\n";
        }
        return fields.entrySet().stream()
                .map(field -> quoted(field.getKey()) + "=" + quoted(field.getValue()))
                .collect(Collectors.joining(" ", "", "\n"));
    }

    private static String quoted(String text) {
        return NEEDS_NO_QUOTES.matcher(text).matches() ? text : new String(Json.write(text), UTF_8);
    }
}
