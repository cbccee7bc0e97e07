package dev.weir.cli.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.weir.cli.terminal.Printable;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** Time, level and message. Messages quote names that clients chose, so control characters are escaped. */
final class TextLayout extends LayoutBase<ILoggingEvent> {
    private static final String PIPELINE = "pipeline.";

    static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    @Override
    public String doLayout(ILoggingEvent event) {
        StringBuilder text = new StringBuilder(TIME.format(event.getInstant()))
                .append(' ')
                .append(event.getLevel())
                .append(' ')
                .append(Printable.escape(speaker(event) + event.getFormattedMessage()))
                .append('\n');
        if (event.getThrowableProxy() != null) {
            ThrowableProxyUtil.asString(event.getThrowableProxy())
                    .lines()
                    .forEach(line -> text.append("    ")
                            .append(Printable.escape(line.strip()))
                            .append('\n'));
        }
        return text.toString();
    }

    /** A node runs many pipelines, whose loggers are named after them and their components. */
    private static String speaker(ILoggingEvent event) {
        String logger = event.getLoggerName();
        return logger.startsWith(PIPELINE) ? "[" + logger.substring(PIPELINE.length()) + "] " : "";
    }
}
