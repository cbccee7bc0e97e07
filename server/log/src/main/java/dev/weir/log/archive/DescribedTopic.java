package dev.weir.log.archive;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** What the store says of a tiered topic, in the description of each of its partitions. The settings have Kafka's names. */
public record DescribedTopic(String name, int partitions, Map<String, String> settings) {
    public DescribedTopic {
        settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
    }
}
