package dev.weir.admin.position;

import dev.weir.admin.AdminRefusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Some of a topic's partitions, named by numbers and ranges such as "0,4-7". With no ranges it stands for all. */
public record PartitionList(List<Range> ranges) {
    public static final PartitionList ALL = new PartitionList(List.of());

    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,9})(?:-(\\d{1,9}))?\\s*");

    record Range(int first, int last) {}

    /** {@code label} names the option or parameter in a refusal. */
    public static PartitionList parse(String label, String text) {
        List<Range> ranges = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first) {
                throw AdminRefusal.Kind.MALFORMED.because(
                        label + " cannot be '" + text + "'; expected numbers and ranges, such as 0,4-7");
            }
            ranges.add(new Range(first, last));
        }
        return new PartitionList(ranges);
    }

    /** In their order, and each once. */
    public List<TopicPartition> of(TopicDescription topic) {
        int count = topic.partitions().size();
        BitSet chosen = new BitSet();
        for (Range range : ranges.isEmpty() ? List.of(new Range(0, count - 1)) : ranges) {
            requireExists(topic.name(), range.last(), count);
            chosen.set(range.first(), range.last() + 1);
        }
        return chosen.stream()
                .mapToObj(index -> new TopicPartition(topic.name(), index))
                .toList();
    }

    public static void requireExists(String topic, int partition, int partitionCount) {
        if (partition < 0 || partition >= partitionCount) {
            throw AdminRefusal.Kind.IMPOSSIBLE.because("Topic '%s' has no partition %d; its partitions are 0 to %d"
                    .formatted(topic, partition, partitionCount - 1));
        }
    }
}
