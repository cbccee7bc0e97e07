package dev.weir.admin.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogPlaceTest {
    private static final Instant NOW = Instant.parse("2025-02-10T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "2025-01-31T12:00:00Z, 2025-01-31T12:00:00Z",
        "2025-01-31 12:00:00.5+02:00, 2025-01-31T10:00:00.500Z",
        "2025-01-31, 2025-01-31T00:00:00Z",
        "90s, 2025-02-09T23:58:30Z",
        "15m, 2025-02-09T23:45:00Z",
        "1h30m, 2025-02-09T22:30:00Z",
        "1.5d, 2025-02-08T12:00:00Z",
        "40000d, 1915-08-07T00:00:00Z",
        "2h, 2025-02-09T22:00:00Z",
        "7d, 2025-02-03T00:00:00Z"
    })
    void readsTimesAndAges(String text, Instant time) {
        assertThat(((LogPlace.AtTime) LogPlace.parse("--to", text, NOW)).time().toInstant())
                .isEqualTo(time);
    }

    @Test
    void aBareNumberIsAnOffset() {
        assertThat(LogPlace.parse("--to", "1517363399650", NOW)).isEqualTo(new LogPlace.Offset(1_517_363_399_650L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-1",
                "1,50",
                "0,500",
                "1.500",
                "0:5,1:5,0:3",
                "2025-01-31T12:00:00",
                "01/02/2025",
                "2025-02-30",
                "1w",
                "+999999999-01-01"
            })
    void refusesToGuess(String text) {
        assertThatThrownBy(() -> LogPlace.parse("--to", text, NOW))
                .hasMessageStartingWith("--to cannot be '" + text + "'");
    }

    @Test
    void theTimeZeroIsNoAge() {
        assertThat(TimeText.parse("0", NOW)).contains(Instant.EPOCH.atOffset(ZoneOffset.UTC));
    }

    @Test
    void anOffsetMayBeCopiedFromAPage() {
        assertThat(LogPlace.parse("--to", "1,500", NOW)).isEqualTo(new LogPlace.Offset(1500));
        assertThat(LogPlace.parse("--to", "12,001,500", NOW)).isEqualTo(new LogPlace.Offset(12_001_500));
    }
}
