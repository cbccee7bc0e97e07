package dev.weir.connectors.kafka;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * What an input reads: whole topics by name or by pattern, or explicit partitions.
 *
 * @param partitions each with the offset to start from, if one was given
 */
record TopicSelection(List<String> topics, Optional<Pattern> pattern, Map<TopicPartition, OptionalLong> partitions) {
    private static final Pattern ITEM =
            Pattern.compile("([\\w.-]+)(?::(\\d{1,6})(?:-(\\d{1,6}))?(?::(\\d{1,18}|-[12]))?)?");

    /** What Kafka's clients write in place of an offset. */
    static final long LATEST = -1;

    static final long EARLIEST = -2;

    /** As in Benthos, a later item overrides an earlier one unless it asks only for {@code start}, where all others start. */
    static TopicSelection named(List<String> items, GroupFields.Start start) {
        OptionalLong usual = OptionalLong.of(start == GroupFields.Start.LATEST ? LATEST : EARLIEST);
        List<String> topics = new ArrayList<>();
        Map<TopicPartition, OptionalLong> partitions = new LinkedHashMap<>();
        for (String item : FieldList.splitAtCommas(items)) {
            Matcher parts = ITEM.matcher(item);
            FieldList.require(
                    parts.matches(), "'" + item + "' is not like orders, orders:0, orders:0-7 or orders:0:100");
            if (parts.group(2) == null) {
                topics.add(item);
                continue;
            }
            int first = Integer.parseInt(parts.group(2));
            int last = parts.group(3) == null ? first : Integer.parseInt(parts.group(3));
            FieldList.require(first <= last, "the partitions of '" + item + "' run backwards");
            OptionalLong offset =
                    parts.group(4) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts.group(4)));
            IntStream.rangeClosed(first, last)
                    .forEach(i -> partitions.merge(
                            new TopicPartition(parts.group(1), i),
                            offset,
                            (earlier, later) -> later.isEmpty() || later.equals(usual) ? earlier : later));
        }
        FieldList.require(!topics.isEmpty() || !partitions.isEmpty(), "topics names no topic");
        FieldList.require(
                topics.isEmpty() || partitions.isEmpty(), "topics mixes whole topics and explicit partitions");
        return new TopicSelection(topics, Optional.empty(), partitions);
    }

    /** As in Benthos, an expression may match anywhere in a name. */
    static TopicSelection matching(List<String> included, List<String> excluded) {
        FieldList.require(!included.isEmpty(), "topics names no topic");
        for (String item : included) {
            FieldList.require(
                    !item.contains(":") || !ITEM.matcher(item).matches(),
                    "'" + item + "' names partitions, which a regular expression cannot");
        }
        Stream.concat(included.stream(), excluded.stream()).forEach(Pattern::compile);
        String unless = excluded.isEmpty() ? "" : "(?!.*(?:" + String.join("|", excluded) + "))";
        Pattern whole = Pattern.compile(unless + ".*(?:" + String.join("|", included) + ").*");
        return new TopicSelection(List.of(), Optional.of(whole), Map.of());
    }
}
