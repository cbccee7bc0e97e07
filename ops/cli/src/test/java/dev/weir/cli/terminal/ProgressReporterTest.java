package dev.weir.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressReporterTest {
    private final List<String> notes = new ArrayList<>();
    private long nowNanos;
    private final ProgressReporter progress =
            new ProgressReporter(notes::add, () -> nowNanos, 100, done -> done + " done");

    private void addAfter(int seconds, long amount) {
        nowNanos += TimeUnit.SECONDS.toNanos(seconds);
        progress.add(amount);
    }

    @Test
    void longWorkIsNotedEveryThreeSeconds() {
        for (int second = 0; second < 7; second++) {
            addAfter(1, 1000);
        }
        assertThat(notes).containsExactly("3000 done", "6000 done");
    }

    @Test
    void aTrickleIsNotedOnlyOnceItAddsUp() {
        addAfter(60, 99);
        addAfter(60, 1);
        addAfter(60, 99);
        assertThat(notes).containsExactly("100 done");
    }
}
