package dev.weir.systemtests;

import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.ReferenceTable;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    @Test
    void thePageMatchesTheDeclarations() throws IOException {
        GeneratedSection.assertCurrent("docs/settings.md", "node settings", ReferenceTable.of(NodeSettings.CATALOG));
    }
}
