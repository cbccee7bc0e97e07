package dev.weir.broker.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.settings.Assignment;
import dev.weir.settings.Setting;
import dev.weir.settings.Source;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class NodeSettingsTest {
    @Test
    void everyConstantIsInTheCatalogUnderItsOwnName() {
        List<String> constants = Arrays.stream(NodeSettings.class.getFields())
                .filter(field -> field.getType() == Setting.class)
                .map(Field::getName)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();

        assertThat(NodeSettings.CATALOG.settings()).map(Setting::name).containsExactlyInAnyOrderElementsOf(constants);
    }

    @Test
    void sessionTimeoutLimitsMustLeaveRoom() {
        var assignment = new Assignment("group_max_session_timeout_ms", "100", new Source("--set"));

        assertThatThrownBy(() -> NodeSettings.parse(List.of(assignment)))
                .hasMessage("--set: group_min_session_timeout_ms (6000) is above group_max_session_timeout_ms (100)");
    }
}
