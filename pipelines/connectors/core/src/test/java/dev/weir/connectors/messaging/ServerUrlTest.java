package dev.weir.connectors.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ServerUrlTest {
    private static List<ServerUrl> parse(String url) {
        List<ServerUrl> parsed = new ArrayList<>();
        Field<List<ServerUrl>> field = Field.required("url", ServerUrl.type("mq", Map.of("mq", 1, "mqs", 2)), "");
        Component probe = Component.processor("probe", "", Type.block(field), (config, context) -> {
            parsed.addAll(config.get(field));
            return List::of;
        });
        try (ComponentTester tester = new ComponentTester(probe)) {
            tester.processor("probe: {url: '" + url + "'}");
        }
        return parsed;
    }

    @Test
    void itReadsWhatGoReads() {
        assertThat(parse("MQS://me:p@ss+%2F%@my_host/%2f?db=3, [::1]:9,mq://:secret@"))
                .containsExactly(
                        new ServerUrl(
                                "mqs", Optional.of("me"), Optional.of("p@ss+/%"), "my_host", 2, "/", Map.of("db", "3")),
                        new ServerUrl("mq", Optional.empty(), Optional.empty(), "[::1]", 9, "", Map.of()),
                        new ServerUrl("mq", Optional.of(""), Optional.of("secret"), "localhost", 1, "", Map.of()));
    }

    @Test
    void neitherItsTextNorItsErrorsShowACredential() {
        assertThat(parse("mq://token@host")).hasToString("[host:1]");
        assertThatThrownBy(() -> parse("mq://me:sec/ret@host"))
                .hasMessageContaining("must be escaped")
                .hasMessageNotContaining("sec/ret");
        assertThatThrownBy(() -> parse("http://token@host"))
                .hasMessageContaining("one of mq, mqs")
                .hasMessageNotContaining("token");
        assertThatThrownBy(() -> parse("host:70000")).hasMessageContaining("from 1 to 65535");
        assertThatThrownBy(() -> parse(" ,")).hasMessageContaining("at least one URL");
    }
}
