package dev.weir.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSelectionTest {
    @ParameterizedTest
    @CsvSource({
        "a:1:70, EARLIEST, 70",
        "a:1, EARLIEST, 40",
        "a:1:-2, EARLIEST, 40",
        "a:1:-1, EARLIEST, -1",
        "a:1:-1, LATEST, 40"
    })
    void aLaterItemOverridesAnOffsetUnlessItAsksForTheUsualStart(String later, GroupFields.Start start, long offset) {
        assertThat(TopicSelection.named(List.of("a:0-2:40", later), start)
                        .partitions()
                        .get(new TopicPartition("a", 1)))
                .hasValue(offset);
    }

    @Test
    void partitionsAreNoExpression() {
        assertThatThrownBy(() -> TopicSelection.matching(List.of("orders:0"), List.of()))
                .hasMessageContaining("'orders:0' names partitions");
        assertThat(TopicSelection.matching(List.of("(?:or)ders"), List.of())
                        .pattern()
                        .orElseThrow()
                        .matcher("orders"))
                .matches();
    }
}
