package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SettingName;
import dev.weir.settings.ReferenceTable;
import dev.weir.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    @Test
    void thePageMatchesTheDeclarations() throws IOException {
        GeneratedSection.assertCurrent(
                "docs/reference/settings.md",
                "node settings",
                ReferenceTable.of(
                        NodeSettings.CATALOG,
                        List.of(
                                new ReferenceTable.Column("Dynamic", setting -> setting.isDynamic() ? "yes" : "no"),
                                new ReferenceTable.Column(
                                        "Kafka's name",
                                        setting -> SettingName.KAFKA.stream()
                                                .filter(kafka -> kafka.setting().equals(setting))
                                                .map(kafka -> "`" + kafka.name() + "`")
                                                .collect(Collectors.joining(", "))))));
    }

    /** A setting that is marked and not followed would be reported as changed, and do nothing. */
    @Test
    void everyDynamicSettingIsChangedByATestOfItsEffect() throws IOException {
        String tests = Files.readString(
                        Checkout.root().resolve("server/broker/src/test/java/dev/weir/broker/SettingEffectsTest.java"))
                + Files.readString(Checkout.root()
                        .resolve("testing/system-tests/src/test/java/dev/weir/systemtests/LiveNodeTest.java"))
                + Files.readString(
                        Checkout.root()
                                .resolve(
                                        "testing/system-tests/src/test/java/dev/weir/systemtests/cluster/LiveClusterTest.java"));
        assertThat(NodeSettings.CATALOG.settings())
                .filteredOn(Setting::isDynamic)
                .isNotEmpty()
                .allMatch(setting -> Pattern.compile("\\bset\\b[^;]*[\" ]" + setting.name() + "=")
                        .matcher(tests)
                        .find());
    }
}
