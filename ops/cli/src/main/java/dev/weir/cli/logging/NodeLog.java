package dev.weir.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import dev.weir.nodesettings.LogFormat;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a node's log to standard error. */
public final class NodeLog {
    private NodeLog() {}

    public static void start(Settings settings) {
        start(
                settings.get(NodeSettings.LOG_FORMAT) == LogFormat.JSON ? new JsonLayout() : new TextLayout(),
                Level.toLevel(settings.get(NodeSettings.LOG_LEVEL).name()));
    }

    static void start(Layout<ILoggingEvent> layout, Level level) {
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(context);
        encoder.setCharset(UTF_8);
        encoder.setLayout(layout);
        encoder.start();

        var appender = new ConsoleAppender<ILoggingEvent>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();

        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
        // Libraries are heard only when something is wrong.
        for (String library : List.of("org.apache", "io.netty", "org.eclipse.jetty")) {
            context.getLogger(library).setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
        }
        // JRaft calls every unanswered request an error. Weir says itself what a lane waits for, and why one has
        // stopped.
        context.getLogger("com.alipay").setLevel(level.isGreaterOrEqual(Level.INFO) ? Level.OFF : Level.INFO);
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }
}
