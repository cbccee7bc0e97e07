package dev.weir.broker.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Takes what the broker logs during a test. */
public final class Logged extends AppenderBase<ILoggingEvent> implements BeforeEachCallback, AfterEachCallback {
    private final Logger broker = (Logger) LoggerFactory.getLogger("dev.weir");
    private final Queue<ILoggingEvent> events = new ConcurrentLinkedQueue<>();
    private Level levelBefore;

    @Override
    public void beforeEach(ExtensionContext test) {
        start();
        levelBefore = broker.getLevel();
        broker.setLevel(Level.INFO);
        broker.setAdditive(false);
        broker.addAppender(this);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        broker.detachAppender(this);
        broker.setAdditive(true);
        broker.setLevel(levelBefore);
    }

    @Override
    protected void append(ILoggingEvent event) {
        events.add(event);
    }

    public String text() {
        return events.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.joining("\n"));
    }

    /** With the start of each one's stack trace. */
    public List<String> errors() {
        return events.stream()
                .filter(event -> event.getLevel().equals(Level.ERROR))
                .map(event -> event.getFormattedMessage().replaceAll(":\\d+", "") + "\n"
                        + ThrowableProxyUtil.asString(event.getThrowableProxy())
                                .lines()
                                .limit(5)
                                .collect(Collectors.joining("\n")))
                .distinct()
                .toList();
    }
}
