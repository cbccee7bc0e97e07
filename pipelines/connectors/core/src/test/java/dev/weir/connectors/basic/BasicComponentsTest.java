package dev.weir.connectors.basic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import java.util.List;
import org.junit.jupiter.api.Test;

class BasicComponentsTest {
    @Test
    void generateMakesExactlyItsCountInBatches() throws InterruptedException {
        assertThat(new ComponentTester()
                        .read("generate: {mapping: root = counter(), count: 5, batch_size: 2, interval: ''}"))
                .map(batch -> batch.stream().map(Message::text).toList())
                .containsExactly(List.of("1", "2"), List.of("3", "4"), List.of("5"));
    }

    @Test
    void rejectGivesEachMessageItsOwnReason() {
        Output reject = new ComponentTester().output("reject: 'no ${! content() }'");

        assertThatThrownBy(() -> reject.write(List.of(Message.of("a"), Message.of("b"))))
                .isInstanceOfSatisfying(
                        PartialWriteException.class,
                        failure -> assertThat(failure.failures().get(1)).hasMessage("no b"));
    }
}
