package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LagTest extends LagContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(
                WeirProcess.fromClassPath(), directory, "--http", "off", "--set", "log_compaction_interval_ms=100");
    }

    @Test
    void theCommandGetsWhatOnlyTheBrokerKnowsEvenWithoutHttp() throws Exception {
        create(1, Map.of());
        write(LongStream.range(0, 20_000).map(i -> now - 1440 * MINUTE));
        commit(0);
        LagSummary summary = fromTheCommand().get(0).summary();
        assertThat(summary.estimated()).isEmpty();
        assertThat(summary.get(LagFigure.WAIT_SECONDS).value())
                .isBetween(0.0, (System.currentTimeMillis() - now) / 1000.0);
    }

    @Test
    void theNodeTooKnowsThatADeletedMarkerIsNoLoss() throws Exception {
        commitBeforeAMarkerAndDeleteIt();

        assertExactly(Map.of(LagFigure.OFFSET_LAG, 1, LagFigure.DELETED_UNREAD, 0));
        assertThat(fromTheCommand().get(0).summary().status()).isEqualTo(LagStatus.OK);
    }
}
