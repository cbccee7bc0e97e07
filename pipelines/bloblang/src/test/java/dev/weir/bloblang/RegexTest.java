package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegexTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "((a{1000}){1000}){1000}",
                "(?:(?:[)]{999}){999,}){1,999}",
                "a{1000}\\Q\\E{1000}\\Q\\E{1000}",
                "a{1000}(?i){1000}(?i){1000}",
                "((\\){1000}){1000})"
            })
    void nestedRepeatsAreRefusedAlsoWhenTheyComeFromAMessage(String pattern) {
        Mapping mapping = Mapping.compile("root = \"a\".re_match(content())");

        assertThatThrownBy(() -> Regex.compile(pattern)).hasMessageContaining("repeats too much");
        assertThatThrownBy(() -> mapping.map(List.of(MessageView.of(pattern.getBytes(UTF_8))), 0))
                .hasMessageContaining("repeats too much");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?i)\u1c80", "(?i)[a-\u2000]", "(?i)\\x{1c81}", "(?i)[\\x{100}-\\x{2000}]"})
    void whatTheLibraryCannotFoldIsRefused(String pattern) {
        assertThatThrownBy(() -> Regex.compile(pattern)).hasMessageContaining("U+1C80");
    }

    @Test
    void repeatsSideBySideAndOrdinaryFoldingAreAccepted() {
        assertThat(Regex.compile("([0-9a-f]{1,4}:){7}x|".repeat(12) + "y").isFoundIn("y"))
                .isTrue();
        assertThat(Regex.compile("(?i)\u0432[\u4e00-\u9fff]").isFoundIn("\u1c80 \u0412\u4e01"))
                .isTrue();
    }
}
