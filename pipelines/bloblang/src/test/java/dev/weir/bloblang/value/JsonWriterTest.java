package dev.weir.bloblang.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
    @Test
    void aValueThatDoublesAtEachLevelIsRefusedBeforeItFillsTheHeap() {
        Object doubled = 1L;
        for (int level = 0; level < 60; level++) {
            doubled = List.of(doubled, doubled);
        }
        Object value = doubled;

        assertThatThrownBy(() -> JsonWriter.compact(value, 100_000))
                .isInstanceOf(EvaluationFailure.class)
                .hasMessageContaining("more than 100000 bytes");
    }

    @Test
    void aDocumentMayBeExactlyAsLongAsItsBound() {
        assertThat(JsonWriter.compact(List.of(1L, 2L), 5)).asString().isEqualTo("[1,2]");
        assertThatThrownBy(() -> JsonWriter.compact(List.of(1L, 2L), 4)).isInstanceOf(EvaluationFailure.class);
    }
}
