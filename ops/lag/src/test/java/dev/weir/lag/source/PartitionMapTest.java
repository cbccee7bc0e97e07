package dev.weir.lag.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionMapTest {
    @Test
    void itBehavesAsAHashMapDoes() {
        Random random = new Random(1);
        Map<TopicPartition, Integer> map = new PartitionMap<>();
        Map<TopicPartition, Integer> model = new HashMap<>();
        for (int step = 0; step < 1000; step++) {
            TopicPartition key = new TopicPartition("t" + random.nextInt(3), random.nextInt(20));
            if (random.nextBoolean()) {
                assertThat(map.put(key, step)).isEqualTo(model.put(key, step));
            } else {
                assertThat(map.remove(key)).isEqualTo(model.remove(key));
            }
            assertThat(map).isEqualTo(model);
            assertThat(model).isEqualTo(map);
        }
    }
}
