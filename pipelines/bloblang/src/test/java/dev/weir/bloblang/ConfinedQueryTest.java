package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinedQueryTest {
    private static final MessageView MESSAGE = MessageView.of("{\"n\":3000}".getBytes(UTF_8));

    @Test
    void itJudgesAMessage() {
        assertThat(ConfinedQuery.compile("this.n > 100").check(MESSAGE)).isTrue();
        assertThat(ConfinedQuery.compile("this.n < 100").check(MESSAGE)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "env(\"HOME\") == null",
                "hostname() == \"\"",
                "count(\"shared\") > 0",
                "from \"pom.xml\"",
                "import \"pom.xml\"\nroot = true",
                "map m { root = env(\"HOME\") }\nroot = this.apply(\"m\") == null"
            })
    void itReachesNothingElse(String source) {
        assertThatThrownBy(() -> ConfinedQuery.compile(source))
                .isInstanceOf(BloblangException.class)
                .hasMessageEndingWith(" here");
    }

    @Test
    void itCannotRunForLongNorCatchItsEnd() {
        var query = ConfinedQuery.compile("""
                let all = range(0, this.n)
                root = $all.all(a -> $all.all(b -> $all.all(c -> c >= 0).catch(true))).catch(true)""");

        assertThatThrownBy(() -> query.check(MESSAGE)).isInstanceOf(ConfinedQuery.TooSlow.class);
    }
}
