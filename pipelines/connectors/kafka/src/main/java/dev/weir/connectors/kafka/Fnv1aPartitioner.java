package dev.weir.connectors.kafka;

import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/** Places keys where Sarama, the client behind Benthos's {@code kafka} output, places them. Public for the producer. */
public final class Fnv1aPartitioner implements Partitioner {
    static int partitionOf(byte[] key, int partitions) {
        int hash = 0x811c9dc5;
        for (byte next : key) {
            hash = (hash ^ (next & 0xff)) * 0x01000193;
        }
        // Sarama negates a negative remainder, which is not the same as masking the sign bit.
        return Math.abs(hash % partitions);
    }

    @Override
    public int partition(
            String topic, Object key, byte @Nullable [] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        int partitions = cluster.partitionCountForTopic(topic);
        return keyBytes == null ? ThreadLocalRandom.current().nextInt(partitions) : partitionOf(keyBytes, partitions);
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
