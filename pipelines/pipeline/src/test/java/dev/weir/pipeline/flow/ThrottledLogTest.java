package dev.weir.pipeline.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.schema.Redactor;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

class ThrottledLogTest {
    private final Queue<SubstituteLoggingEvent> log = new ArrayDeque<>();

    @Test
    void eachKindIsLoggedOnceInFiveSecondsWithItsOwnCount() {
        ComponentScope root = ComponentScope.root("", new Redactor(List.of()));
        var logger = new EventRecordingLogger(new SubstituteLogger("test", log, false), log);
        Timers timers = new Timers(0);
        ThrottledLog failureLog = new ThrottledLog(
                new ComponentScope("out", logger, root.meters(), root.redactor(), root.lastError()), timers);

        for (int second = 0; second <= 5; second++) {
            timers.advanceTo(TimeUnit.SECONDS.toNanos(second));
            failureLog.add("Cannot connect", new IOException("down"));
            if (second % 5 == 0) {
                failureLog.add("A write failed", new IOException("still down"));
            }
        }

        assertThat(log)
                .extracting(event -> MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
                .containsExactly(
                        "Cannot connect: down",
                        "A write failed: still down",
                        "Cannot connect: down (and 4 more since the last report)",
                        "A write failed: still down");
    }
}
