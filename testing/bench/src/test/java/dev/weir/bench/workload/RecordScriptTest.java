package dev.weir.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RecordScriptTest {
    private final RecordScript script =
            new RecordScript(List.of(new TopicPartition("t", 0), new TopicPartition("t", 1)), 100);

    private static ConsumerRecord<byte[], byte[]> storedAt(long offset, ProducerRecord<byte[], byte[]> sent) {
        return new ConsumerRecord<>(sent.topic(), sent.partition(), offset, null, sent.value());
    }

    @Test
    void aRecordAtItsOwnPlacePasses() {
        assertThat(script.check(storedAt(3, script.record(7)))).isEqualTo(7);
    }

    @Test
    void aMovedOrChangedRecordFails() {
        ProducerRecord<byte[], byte[]> changed = script.record(7);
        changed.value()[99] ^= 1;

        assertThatThrownBy(() -> script.check(storedAt(3, changed))).hasMessage("t-1 has the wrong bytes at offset 3");
        assertThatThrownBy(() -> script.check(storedAt(4, script.record(7)))).hasMessageContaining("offset 4");
    }
}
