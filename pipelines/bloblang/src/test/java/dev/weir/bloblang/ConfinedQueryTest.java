package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.value.MemoryBudget;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
                "file(\"missing\") == null",
                "file_rel(\"pom.xml\") == null",
                "1.bloblang(\"true\")",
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

    /** Each is a single step that would take minutes or longer. */
    @ParameterizedTest
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @ValueSource(
            strings = {
                "$long.contains($part)",
                "$long.index_of($part) > 0",
                "$long.split($part).length() > 0",
                "$long.replace_all($part, '') == ''",
                "range(0, 30000).map_each(n -> $long).unique().length() > 0"
            })
    void aStepThatCouldNotBeStoppedIsNotBegun(String query) {
        assertThatThrownBy(() -> ConfinedQuery.compile(withLongTexts(query)).check(MESSAGE))
                .isInstanceOf(BloblangException.class)
                .hasMessageMatching("(?s).*(may take too long|a value of more than).*");
    }

    @ParameterizedTest
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @ValueSource(
            strings = {
                "$long.re_match('(a{1,300})*b')",
                "$long.re_replace_all('a*b|a', '') == ''",
                "$long.trim('b'.repeat(300000) + 'a') == ''",
                "$long.replace_all_many('b'.repeat(100000).split('')) == ''",
                "[MANY].unique().length() == 0",
                "[MANY].contains($part)",
                "this.n.TWICE == this.n.TWICE"
            })
    @SuppressWarnings("try")
    void aWatchdogEndsASlowStepMidway(String query) {
        Mapping mapping = Mapping.compile(withLongTexts(
                query.replace(".TWICE", ".(a -> [a, a])".repeat(45)).replace("MANY", "$long, ".repeat(200) + "$long")));
        int[] checks = {0};

        // These queries have far fewer steps than that.
        try (MemoryBudget budget = MemoryBudget.openWatched(() -> {
            if (++checks[0] == 100) {
                throw new IllegalStateException("ended");
            }
        })) {
            assertThatThrownBy(() -> mapping.check(List.of(MESSAGE), 0)).hasMessage("ended");
        }
    }

    @Test
    void aLargeValueIsSearchedAsEver() {
        var query = ConfinedQuery.compile(withLongTexts("""
                ($long + 'needle').contains('needle') && ($long + 'é12').re_find_all('é[0-9]+') == ['é12']
                  && 'x1y'.re_replace_all('([0-9])', '<$1>') == 'x<1>y'""".replace("\n", "")));

        assertThat(query.check(MESSAGE)).isTrue();
    }

    private static String withLongTexts(String query) {
        return ("let long = 'a'.repeat(this.n * 1000)\nlet part = 'a'.repeat(this.n * 100) + 'b'\nroot = " + query)
                .replace('\'', '"');
    }
}
