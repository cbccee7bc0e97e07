package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.config.NodeSettings;
import dev.weir.harness.Checkout;
import dev.weir.settings.ReferenceTable;
import dev.weir.settings.SettingCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    private static final Path PAGE = Checkout.root().resolve("docs/settings.md");

    /** Replaces what stands between the two comments that carry this name. */
    private static String withTable(String page, String name, SettingCatalog catalog) {
        String opening = "<!-- generated: " + name + " -->\n";
        assertThat(page).contains(opening);
        int from = page.indexOf(opening) + opening.length();
        return page.substring(0, from)
                + ReferenceTable.of(catalog)
                + page.substring(page.indexOf("\n<!-- end -->", from - 1));
    }

    @Test
    void thePageMatchesTheDeclarations() throws IOException {
        String current = withTable(Files.readString(PAGE), "node settings", NodeSettings.CATALOG);
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(PAGE, current);
        }

        assertThat(PAGE)
                .as("to bring it up to date, run this test with -Ddocs.update")
                .content(UTF_8)
                .isEqualTo(current);
    }
}
