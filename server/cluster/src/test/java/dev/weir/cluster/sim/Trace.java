package dev.weir.cluster.sim;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.weir.log.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What has happened in a run: in words for whoever reads a failure, and as a number that tells two runs apart. */
final class Trace implements AutoCloseable {
    private static final int LINES_SHOWN = Integer.getInteger("lines", 80);

    private final Simulation simulation;
    private final Thread thread = Thread.currentThread();
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.weir");
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            if (Thread.currentThread().equals(thread)) {
                logged(event);
            }
        }
    };
    private final List<String> lines = new ArrayList<>();
    private long fingerprint;
    private @Nullable String firstError;

    Trace(Simulation simulation) {
        this.simulation = simulation;
        appender.start();
        logger.addAppender(appender);
    }

    void note(String event) {
        add(event, "* " + event);
    }

    void frame(int from, int to, int bytes) {
        mix(Objects.hash(from, to, bytes));
    }

    /** The arguments stay out of the fingerprint, since they may name temporary directories and random ids. */
    private void logged(ILoggingEvent event) {
        String text = event.getFormattedMessage()
                + (event.getThrowableProxy() == null
                        ? ""
                        : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        add(event.getMessage(), text);
        // New nodes refuse each other for a while if their lists differ, and so does one that has not seen a dead node
        // go.
        boolean expected = text.contains("refuses this one");
        if (event.getLevel().equals(Level.ERROR) && !expected && firstError == null) {
            firstError = text;
        }
    }

    private void add(String kind, String text) {
        mix(kind.hashCode());
        lines.add(simulation.elapsedMillis() + " ms: " + text);
    }

    private void mix(int event) {
        fingerprint = (fingerprint * 1_000_003 + simulation.elapsedMillis()) * 1_000_003 + event;
    }

    /** It covers the time of every frame, fault and line of the log. */
    long fingerprint() {
        return fingerprint;
    }

    @Nullable
    String firstError() {
        return firstError;
    }

    String lastLines() {
        return String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
    }

    @Override
    public void close() {
        logger.detachAppender(appender);
    }
}
