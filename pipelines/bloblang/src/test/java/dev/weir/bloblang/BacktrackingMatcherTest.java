package dev.weir.bloblang;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BacktrackingMatcherTest {
    private static final List<String> ATOMS =
            List.of("a", "b", "1", " ", ".", "\\d", "\\w", "\\s", "\\S", "[^a]", "[a-b_]", "\\.", "[(]");
    private static final List<String> REPEATS = List.of("", "", "", "*", "+", "?", "*?", "+?", "{1,2}");

    private static String pattern(Random random, int depth, int[] names) {
        StringBuilder source = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            int kind = random.nextInt(depth == 0 ? 3 : 6);
            if (kind == 0 && random.nextBoolean()) {
                source.append(List.of("^", "$", "\\b").get(random.nextInt(3)));
                continue;
            }
            source.append(
                            switch (kind) {
                                case 3 -> "(?P<g_" + names[0]++ + ">" + pattern(random, depth - 1, names) + ")";
                                case 4 -> "(" + pattern(random, depth - 1, names) + ")";
                                case 5 ->
                                    "(?:" + pattern(random, depth - 1, names) + "|" + pattern(random, depth - 1, names)
                                            + ")";
                                default -> ATOMS.get(random.nextInt(ATOMS.size()));
                            })
                    .append(REPEATS.get(random.nextInt(REPEATS.size())));
        }
        return source.toString();
    }

    @Test
    void itAgreesWithTheLinearMatcher() {
        Random random = new Random(1);
        int compared = 0;
        for (int round = 0; round < 20_000; round++) {
            String source = "(?P<all>" + pattern(random, 2, new int[1]) + ")";
            if (BacktrackingMatcher.of(source).isPresent()) {
                // A flag keeps the other one from being plain.
                Regex linear = Regex.compile("(?-i)" + source);
                Regex quick = Regex.compile(source);
                for (int texts = 0; texts < 5; texts++, compared++) {
                    String text = random.ints(random.nextInt(8), 0, 6)
                            .mapToObj(i -> "ab1 .(".substring(i, i + 1))
                            .collect(Collectors.joining());
                    assertThat(quick.namedGroupsIn(text))
                            .as("%s on '%s'", source, text)
                            .isEqualTo(linear.namedGroupsIn(text));
                }
            }
        }
        assertThat(compared).isGreaterThan(10_000);
    }

    @Test
    void aRepeatThatOutgrowsTheStackIsRefused() throws Exception {
        Regex.compile("a{1,2}");
        var compiling = new FutureTask<>(() -> Regex.compile("(?:".repeat(90) + "a{1,1000}" + ")b".repeat(90)));
        new Thread(null, compiling, "small", 1).start();
        assertThatThrownBy(compiling::get)
                .cause()
                .isInstanceOf(BloblangException.class)
                .hasMessageContaining("repeats too much");
    }

    @Test
    void aPatternThatWouldBacktrackWithoutEndIsStillAnswered() {
        assertThat(Regex.compile("^(?P<x>.*a.*a.*a.*a.*a.*a.*a.*a)b$").namedGroupsIn("a".repeat(5000)))
                .isEmpty();
    }
}
