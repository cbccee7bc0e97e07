package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class Fnv1aPartitionerTest {
    @Test
    void aNegativeRemainderOfThePublishedHashIsNegated() {
        // FNV-1a of "foobar" is 0xbf9cf968, which is -1080231576 as an int.
        assertThat(Fnv1aPartitioner.partitionOf("foobar".getBytes(UTF_8), 1000)).isEqualTo(576);
    }
}
