package dev.weir.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.weir.nodesettings.LogFormat;
import dev.weir.nodesettings.LoggerLevels;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a node's log to standard error. */
public final class NodeLog {
    private final Set<String> leveled = new HashSet<>();
    private @Nullable LayoutWrappingEncoder<ILoggingEvent> encoder;

    public synchronized void start(Settings settings) {
        encoder = appendToStandardError(layoutOf(settings));
        follow(settings);
    }

    /** Takes up a change of the format or the levels. */
    public synchronized void follow(Settings settings) {
        requireNonNull(encoder).setLayout(layoutOf(settings));
        Map<String, String> levels = LoggerLevels.of(settings);
        // Without a level of its own, a logger follows its parent again.
        leveled.stream()
                .filter(name -> !levels.containsKey(name))
                .forEach(name -> context().getLogger(name).setLevel(null));
        leveled.clear();
        leveled.addAll(levels.keySet());
        setLevels(levels);
    }

    private static Layout<ILoggingEvent> layoutOf(Settings settings) {
        return settings.get(NodeSettings.LOG_FORMAT) == LogFormat.JSON ? new JsonLayout() : new TextLayout();
    }

    /** For a pipeline that runs alone, whose level may also be all or off. */
    static void start(Layout<ILoggingEvent> layout, Level level) {
        appendToStandardError(layout);
        setLevels(LoggerLevels.below(level.toString()));
    }

    private static void setLevels(Map<String, String> levels) {
        levels.forEach((name, level) -> context().getLogger(name).setLevel(Level.toLevel(level)));
    }

    private static LayoutWrappingEncoder<ILoggingEvent> appendToStandardError(Layout<ILoggingEvent> layout) {
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(context());
        encoder.setCharset(UTF_8);
        encoder.setLayout(layout);
        encoder.start();

        var appender = new ConsoleAppender<ILoggingEvent>();
        appender.setContext(context());
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        context().getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        return encoder;
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
