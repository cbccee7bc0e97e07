package dev.weir.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingCatalogTest {
    private enum Mode {
        FAST,
        VERY_SAFE
    }

    private static final Setting<Integer> COUNT = Setting.of("batch.count", ValueType.integer(1, 9), 5, "How many.");
    private static final Setting<Long> BYTES = Setting.of("batch.bytes", ValueType.longInteger(-1), -1L, "a | b");
    private static final Setting<Double> RATIO = Setting.of("ratio", ValueType.decimal(0, 1), 0.5, "Share.");
    private static final Setting<Boolean> SYNC = Setting.of("sync", ValueType.bool(), true, "Sync.");
    private static final Setting<Mode> MODE = Setting.of("mode", ValueType.choice(Mode.class), Mode.FAST, "Mode.");
    private static final Setting<List<String>> POLICY =
            Setting.of("policy", ValueType.list(ValueType.oneOf("compact", "delete")), List.of("delete"), "Policy.");
    private static final Setting<Optional<String>> RACK = Setting.optional("rack", ValueType.string(), "Rack.");
    private static final SettingCatalog CATALOG = SettingCatalog.of(COUNT, BYTES, RATIO, SYNC, MODE, POLICY, RACK);
    private static final SettingSource FILE = new SettingSource("a.yaml:1");
    private static final SettingSource FLAG = new SettingSource("--set");

    private static Settings parse(String key, String text) {
        return CATALOG.parse(List.of(new SettingAssignment(key, text, FLAG)));
    }

    @Test
    void theLastAssignmentWinsAndKeepsItsSource() {
        Settings settings = CATALOG.parse(List.of(
                new SettingAssignment("batch.count", "2", FILE),
                new SettingAssignment("mode", "very_safe", FILE),
                new SettingAssignment("batch.count", "3", FLAG)));

        assertThat(settings.get(COUNT)).isEqualTo(3);
        assertThat(settings.source(COUNT)).isEqualTo(FLAG);
        assertThat(settings.get(MODE)).isEqualTo(Mode.VERY_SAFE);
        assertThat(settings.source(MODE)).isEqualTo(FILE);
        assertThat(settings.get(RACK)).isEmpty();
        assertThat(settings.source(RACK)).isEqualTo(SettingSource.DEFAULT);
        assertThat(settings.overrides()).isEqualTo(Map.of("batch.count", "3", "mode", "very_safe"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch.count | ' +7 '              | 7
            batch.bytes | 9223372036854775807 | 9223372036854775807
            ratio       | 1e-1                | 0.1
            sync        | FALSE               | false
            mode        | Very_Safe           | very_safe
            policy      | 'compact, delete'   | compact,delete
            policy      | ''                  | ''
            rack        | eu-1                | eu-1
            rack        | ''                  | ''
            """)
    void valuesComeBackInCanonicalSpelling(String key, String written, String canonical) {
        assertThat(parse(key, written).overrides()).isEqualTo(Map.of(key, canonical));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch.count | 0          | a whole number from 1 to 9
            batch.count | 4294967301 | a whole number from 1 to 9
            batch.bytes | 1.5        | a whole number from -1 up
            ratio       | NaN        | a number from 0.0 to 1.0
            ratio       | 1d         | a number from 0.0 to 1.0
            sync        | yes        | true or false
            mode        | ''         | fast or very_safe
            policy      | delete,    | a comma-separated list of compact or delete
            """)
    void aBadValueIsToldWhatWasExpected(String key, String written, String expected) {
        assertThatThrownBy(() -> parse(key, written))
                .hasMessage("--set: %s cannot be '%s'; expected %s", key, written, expected);
    }

    @Test
    void allProblemsAreReportedTogetherOneToALine() {
        List<SettingAssignment> assignments = List.of(
                new SettingAssignment("BATCH_CUONT", "1", FILE),
                new SettingAssignment("bytes", "1", FILE),
                new SettingAssignment("unheard\nof", "1", FLAG),
                new SettingAssignment("sync", "1", FLAG),
                new SettingAssignment("sync", "true", FLAG));

        assertThatThrownBy(() -> CATALOG.parse(assignments)).hasMessage("""
                a.yaml:1: unknown setting 'BATCH_CUONT'; did you mean 'batch.count'?
                a.yaml:1: unknown setting 'bytes'; did you mean 'batch.bytes'?
                --set: unknown setting 'unheard?of'
                --set: sync cannot be '1'; expected true or false""");
    }

    @Test
    void withChecksTheRangeAndLeavesTheOriginalAlone() {
        Settings defaults = CATALOG.defaults();

        assertThat(defaults.with(COUNT, 9).get(COUNT)).isEqualTo(9);
        assertThat(defaults.isSet(COUNT)).isFalse();
        assertThatThrownBy(() -> defaults.with(COUNT, 10)).isInstanceOf(SettingsException.class);
    }

    @Test
    void mistakenDeclarationsFailAtOnce() {
        assertThatThrownBy(() -> Setting.of("n", ValueType.integer(1), 0, "")).hasMessageContaining("default of n");
        assertThatThrownBy(() -> SettingCatalog.of(COUNT, COUNT)).hasMessageContaining("declared twice");
        assertThatThrownBy(() -> SettingCatalog.of(COUNT).defaults().get(SYNC)).hasMessageContaining("another catalog");
    }

    @Test
    void theReferenceTableHasARowForEachSetting() {
        assertThat(ReferenceTable.of(SettingCatalog.of(BYTES, RACK))).isEqualTo("""
                | Setting | Default | Values | Meaning |
                |---|---|---|---|
                | `batch.bytes` | `-1` | a whole number from -1 up | a \\| b |
                | `rack` | none | any text | Rack. |
                """);
    }
}
