package dev.weir.lag.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OffsetArrivalsTest {
    private static final long SECOND = 1_000_000_000L;

    private final OffsetArrivals arrivals = new OffsetArrivals();
    private long nanos;
    private long end = 1_000_000;

    OffsetArrivalsTest() {
        arrivals.add(nanos, end);
    }

    private void watch(int seconds, int perSecond) {
        for (int i = 0; i < seconds; i += 5) {
            nanos += 5 * SECOND;
            end += 5L * perSecond;
            arrivals.add(nanos, end);
        }
    }

    @Test
    void productionIsSummedBackwardsUntilItEqualsTheLag() {
        watch(600, 10);
        watch(60, 100);
        // 6,000 in the last minute, and 1,000 in the 100 s before it.
        assertThat(arrivals.secondsBetween(end - 7000, end - 1).value()).isCloseTo(160, within(1.0));
        assertThat(arrivals.secondsBetween(end - 7000, end - 1).estimated()).isTrue();
    }

    @Test
    void aBurstIsNotSpreadOverTheQuietDayBeforeIt() {
        watch(86_400, 0);
        watch(5, 1000);
        watch(3600, 0);
        assertThat(arrivals.secondsBetween(end - 5000, end - 1).value()).isLessThanOrEqualTo(5);
        assertThat(arrivals.waitOf(end - 5000).value()).isBetween(3600.0, 3605.0);
    }

    @Test
    void aDayOfUnevenProductionIsRememberedToWithinAFewPerCent() {
        Random random = new Random(1);
        Map<Long, Long> arrivedNanos = new HashMap<>();
        for (int spell = 0; spell < 288; spell++) {
            watch(300, 1 + random.nextInt(200));
            arrivedNanos.put(end - 1, nanos);
        }
        arrivedNanos.forEach((offset, at) -> {
            double age = (nanos - at) / 1e9;
            assertThat(arrivals.waitOf(offset).value()).isCloseTo(age, within(0.03 * age + 0.001));
        });
    }

    @Test
    void beforeTheWatchThePaceIsAssumedButOnlySoFar() {
        assertThat(arrivals.secondsBetween(end - 6000, end - 1)).isNull();
        watch(5, 100);
        assertThat(arrivals.secondsBetween(end - 6000, end - 1).value()).isCloseTo(60, within(0.1));
        assertThat(arrivals.waitOf(end - 6000)).isNull();
        assertThat(arrivals.secondsBetween(0, end - 1)).isNull();
    }
}
