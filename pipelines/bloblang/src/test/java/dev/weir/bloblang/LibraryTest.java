package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The methods, by examples of the form {@code query => result}. A result that starts with ! is part of an error. */
class LibraryTest {
    static Stream<String> examples() throws IOException {
        try (InputStream in = LibraryTest.class.getResourceAsStream("library.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"));
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesItsResult(String example) {
        String query = example.substring(0, example.lastIndexOf(" => "));
        String expected = example.substring(query.length() + " => ".length());
        Supplier<String> run = () -> Json.toText(Mapping.compile(query).query(List.of(), 0));

        if (expected.startsWith("!")) {
            assertThatThrownBy(run::get)
                    .isInstanceOf(BloblangException.class)
                    .hasMessageContaining(expected.substring(1));
        } else {
            assertThat(run.get()).isEqualTo(expected);
        }
    }
}
