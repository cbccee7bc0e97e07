package dev.weir.systemtests.connectors;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** What is logged while it is open: all that pipelines say, and what libraries say from INFO up. */
final class CapturedLog extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final Logger pipelines = (Logger) LoggerFactory.getLogger("pipeline");
    private final Level rootLevel = root.getLevel();
    private final Level pipelinesLevel = pipelines.getLevel();
    private final StringBuilder text = new StringBuilder();

    CapturedLog() {
        start();
        root.addAppender(this);
        root.setLevel(Level.INFO);
        pipelines.setLevel(Level.TRACE);
    }

    synchronized String text() {
        return text.toString();
    }

    @Override
    protected synchronized void append(ILoggingEvent event) {
        text.append(event.getLevel()).append(' ').append(event.getLoggerName()).append(": ");
        text.append(event.getFormattedMessage()).append('\n');
        text.append(ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }

    @Override
    public void close() {
        root.detachAppender(this);
        root.setLevel(rootLevel);
        pipelines.setLevel(pipelinesLevel);
    }
}
