package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.call.Builtin;
import dev.weir.bloblang.call.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path PAGE = Path.of("../docs/bloblang.md");
    private static final String OPENING = "<!-- generated: builtins -->\n";

    private static String tableOf(String kind, Library library) {
        return library.builtins().stream()
                .map(builtin -> "| %s | `%s` | %s |\n"
                        .formatted(
                                builtin.section(),
                                builtin.signature(),
                                builtin.summary().replace("|", "\\|")))
                .collect(Collectors.joining("", "| For | " + kind + " | Gives |\n|---|---|---|\n", "\n"));
    }

    @Test
    void theListMatchesTheDeclarations() throws IOException {
        String page = Files.readString(PAGE);
        String current = page.substring(0, page.indexOf(OPENING) + OPENING.length())
                + tableOf("Function", StandardLibrary.FUNCTIONS)
                + tableOf("Method", StandardLibrary.METHODS)
                + page.substring(page.indexOf("<!-- end -->"));
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(PAGE, current);
        }

        assertThat(PAGE)
                .as("to bring it up to date, run this test with -Ddocs.update")
                .content(UTF_8)
                .isEqualTo(current);
    }

    @Test
    void nothingIsBothDeclaredAndListedAsUnsupported() {
        for (Library library : List.of(StandardLibrary.FUNCTIONS, StandardLibrary.METHODS)) {
            assertThat(library.builtins()).extracting(Builtin::name).doesNotContainAnyElementsOf(library.unsupported());
        }
    }
}
