package dev.weir.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReusedTokensTest {
    private long nowNanos = Long.MAX_VALUE - 5;
    private int requests;
    private boolean down;
    private Duration lifetime = Duration.ofSeconds(100);
    private final TokenSource tokens = new ReusedTokens(this::grant, () -> nowNanos);

    private TokenEndpoint.Grant grant() throws IOException {
        requests++;
        if (down) {
            throw new IOException("down");
        }
        return new TokenEndpoint.Grant("t" + requests, lifetime);
    }

    private String after(int seconds) throws IOException {
        nowNanos += TimeUnit.SECONDS.toNanos(seconds);
        return tokens.token();
    }

    @ParameterizedTest
    @CsvSource({"100, 75", "86400, 300", "0, 1"})
    void aTokenIsReplacedWellBeforeItExpires(int lifetimeSeconds, int reusedSeconds) throws IOException {
        lifetime = Duration.ofSeconds(lifetimeSeconds);

        assertThat(List.of(after(0), after(reusedSeconds - 1), after(1))).containsExactly("t1", "t1", "t2");
    }

    @Test
    void anOutageShowsOnlyOnceTheLastTokenHasExpired() throws IOException {
        after(0);
        down = true;

        assertThat(List.of(after(80), after(0), after(19))).containsOnly("t1");
        assertThatThrownBy(() -> after(1)).hasMessage("down");
        assertThatThrownBy(() -> after(0)).hasMessage("down");
        down = false;
        assertThat(after(1)).as("the provider was asked once a second at most").isEqualTo("t5");
    }
}
