package dev.weir.bloblang.extras;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.call.Builtin;
import dev.weir.bloblang.call.BuiltinCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path PAGE = Path.of("../../docs/reference/bloblang.md");
    private static final String OPENING = "<!-- generated: builtins -->\n";

    private static String tablesOf(String kind, BuiltinCatalog library) {
        StringBuilder tables = new StringBuilder();
        String section = "";
        for (Builtin builtin : library.builtins()) {
            if (!builtin.section().equals(section)) {
                section = builtin.section();
                tables.append("\n### %ss: %s\n\n".formatted(kind, section.toLowerCase(Locale.ROOT)));
                tables.append("| " + kind + " | Gives | Example | Result |\n|---|---|---|---|\n");
            }
            String result = builtin.example().result();
            tables.append(Stream.of(
                            code(builtin.signature()),
                            builtin.summary(),
                            builtin.example()
                                    .query()
                                    .lines()
                                    .map(ManualTest::code)
                                    .collect(Collectors.joining("<br>")),
                            result.startsWith("!") ? "the error " + code(result.substring(1)) : code(result))
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(Collectors.joining(" | ", "| ", " |\n")));
        }
        return tables.toString();
    }

    private static String code(String text) {
        return text.contains("`") ? "`` " + text + " ``" : "`" + text + "`";
    }

    @Test
    void theListMatchesTheDeclarations() throws IOException {
        String page = Files.readString(PAGE);
        String current = page.substring(0, page.indexOf(OPENING) + OPENING.length())
                + tablesOf("Function", StandardLibrary.FUNCTIONS)
                + tablesOf("Method", StandardLibrary.METHODS) + "\n"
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
        for (BuiltinCatalog library : List.of(StandardLibrary.FUNCTIONS, StandardLibrary.METHODS)) {
            assertThat(library.builtins()).extracting(Builtin::name).doesNotContainAnyElementsOf(library.unsupported());
        }
    }
}
