package dev.weir.broker.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientPatternsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"((a{1000}){1000}){1000}", "a{1000}\\Q\\E{1000}\\Q\\E{1000}", "((a?){150}){150}", "(()){1000}"})
    void aPatternThatWouldExhaustTheHeapOrTheStackIsRefused(String regex) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClientPatterns.compile(regex))
                .withMessageContaining("repeats too much");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?i)\u1c80", "(?si:[a-\\x{2000}])"})
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPatternThatWouldNeverCompileIsRefused(String regex) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClientPatterns.compile(regex))
                .withMessageContaining("U+1C80");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[a-z]{1,249}(\\.[a-z]{1,249})?", "(?i)QUA.*", "\\Qquakes\\E", "(()){400}.{0,10}"})
    void aLargeButHarmlessPatternMatches(String regex) {
        assertThat(ClientPatterns.compile(regex).matches("quakes")).isTrue();
    }
}
