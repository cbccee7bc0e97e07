package dev.weir.lag.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.source.ClusterPositions;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.lag.source.LagObservation;
import dev.weir.lag.source.LagSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LagMonitorTest {
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore mayReturn = new Semaphore(0);
    private final AtomicInteger observations = new AtomicInteger();
    private volatile boolean unreachable;

    private final LagMonitor monitor = LagMonitor.start(new LagModel(
            new LagSource() {
                @Override
                public ClusterPositions positions() {
                    return new ClusterPositions(
                            0, Map.of(), Map.of(), List.of(), List.of("look " + observations.get()));
                }

                @Override
                public LagObservation observe() {
                    observations.incrementAndGet();
                    entered.release();
                    mayReturn.acquireUninterruptibly();
                    if (unreachable) {
                        throw new LagUnavailableException("no answer");
                    }
                    return new LagObservation(positions(), 0, commit -> CommitBacklog.empty(CommitBacklog.UNKNOWN, 0));
                }
            },
            LagModel.DEFAULT_WINDOW,
            Duration.ofHours(1)));

    @AfterEach
    void stop() {
        monitor.close();
    }

    @Test
    void thoseWhoAskDuringAReportShareTheNextOne() {
        var first = monitor.nextReport();
        entered.acquireUninterruptibly();
        var later = List.of(monitor.nextReport(), monitor.nextReport(), monitor.nextReport());
        mayReturn.release(10);
        assertThat(first.join().problems()).containsExactly("look 1");
        later.forEach(report -> assertThat(report.join().problems()).containsExactly("look 2"));
    }

    @Test
    void nobodyWaitsOutTwoTimeoutsOrGetsAnOldReport() {
        mayReturn.release();
        monitor.report();
        unreachable = true;
        var first = monitor.nextReport();
        entered.acquireUninterruptibly(2);
        var second = monitor.nextReport();
        mayReturn.release();
        assertThatThrownBy(first::join).hasMessageEndingWith("no answer");
        assertThatThrownBy(second::join).hasMessageEndingWith("no answer");
        assertThat(observations).hasValue(2);
    }

    @Test
    void aStoppedMonitorSaysSo() {
        monitor.close();
        assertThatThrownBy(monitor::report)
                .isInstanceOf(LagUnavailableException.class)
                .hasMessageContaining("stopped");
    }
}
