package dev.weir.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageSizeTest {
    private static final Duration QUICK = Duration.ofMillis(10);

    private final PageSize size = new PageSize(1_000_000, Duration.ofSeconds(30));

    @Test
    void aPageFitsItsBytesWithinWhatKinesisAllows() {
        size.noteArrival(10, 20_000, QUICK);
        assertThat(size.records()).isEqualTo(500);
        size.noteArrival(0, 0, QUICK);
        assertThat(size.records()).isEqualTo(500);
        size.noteArrival(1, 2_000_000, QUICK);
        assertThat(size.records()).isEqualTo(1);
        size.noteArrival(1, 0, QUICK);
        assertThat(size.records()).isEqualTo(10_000);
    }

    @Test
    void aSlowPageIsNotFollowedByALargerOne() {
        size.noteArrival(100, 100, Duration.ofSeconds(20));

        assertThat(size.records()).isEqualTo(100);
    }

    @Test
    void afterALossPagesGrowFromOneRecordForAsLongAsTheyComeWellInTime() {
        size.noteTimeout();

        List<Integer> asked = new ArrayList<>();
        for (int page = 0; page < 6; page++) {
            asked.add(size.records());
            size.noteArrival(size.records(), size.records(), Duration.ofSeconds(size.records()));
        }

        assertThat(asked).containsExactly(1, 2, 4, 8, 8, 8);
    }
}
