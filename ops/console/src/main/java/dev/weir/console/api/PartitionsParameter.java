package dev.weir.console.api;

import dev.weir.http.HttpRefusal;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Reads the parameter {@code partitions}, such as "0,4-7". */
final class PartitionsParameter {
    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,9})(?:-(\\d{1,9}))?\\s*");

    private PartitionsParameter() {}

    /** In their order; all of them if none is named. */
    static List<TopicPartition> of(TopicDescription topic, RequestParameters arguments) {
        int count = topic.partitions().size();
        BitSet chosen = new BitSet();
        String list = arguments.optional("partitions").orElse("0-" + (count - 1));
        for (String part : list.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first) {
                throw HttpRefusal.badRequest(
                        "'partitions' cannot be '" + list + "'; expected numbers and ranges, such as 0,4-7");
            }
            if (last >= count) {
                throw HttpRefusal.badRequest(
                        "Topic '%s' has no partition %d; its last is %d".formatted(topic.name(), last, count - 1));
            }
            chosen.set(first, last + 1);
        }
        return chosen.stream()
                .mapToObj(index -> new TopicPartition(topic.name(), index))
                .toList();
    }
}
