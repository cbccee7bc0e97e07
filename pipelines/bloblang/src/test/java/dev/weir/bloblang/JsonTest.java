package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @Property
    void anyBytesSurviveAString(@ForAll byte[] bytes) {
        assertThat(Json.toBytes(Json.toText(bytes))).isEqualTo(bytes);
    }

    @Test
    void numbersKeepTheirDigitsThroughAMappingAndAnInterpolation() {
        String json = "{\"a\":19.90,\"b\":12345678901234567.89,\"c\":1e3,\"d\":-0}";
        List<MessageView> batch = List.of(MessageView.of(json.getBytes(UTF_8)));

        assertThat(Json.toText(Mapping.compile("root = this").query(batch, 0))).isEqualTo(json);
        assertThat(Interpolation.compile("${! this.a }/${! json(\"b\") }").text(batch, 0))
                .isEqualTo("19.90/12345678901234567.89");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 11, 12, 13, 40})
    void objectsOfAnySizeKeepTheLastOfARepeatedKey(int size) {
        Map<String, Object> expected = new HashMap<>();
        StringBuilder json = new StringBuilder("{\"k0\":null");
        for (long i = 0; i < size; i++) {
            expected.put("k" + i, i);
            json.append(",\"k" + i + "\":" + i);
        }
        assertThat(Json.parse(json.append('}').toString().getBytes(UTF_8))).isEqualTo(expected);
    }

    @Test
    void binaryContentIsNotTakenForJsonInAnotherEncoding() {
        assertThatThrownBy(() -> Json.parse(new byte[] {0, 0, 0, '1'})).hasMessageContaining("invalid JSON");
        assertThat(Json.parse("\uFEFF1".getBytes(UTF_8))).isEqualTo(1L);
    }

    @Test
    void weightGrowsWithWhatAValueHolds() {
        assertThat(Json.weight(Json.parse(("[" + "{},".repeat(1000) + "{}]").getBytes(UTF_8))))
                .isBetween(4_000L, 8_000L);
        assertThat(Json.weight(Map.of("a", List.of("x".repeat(5000), new byte[5000]))))
                .isBetween(10_000L, 11_000L);
    }
}
