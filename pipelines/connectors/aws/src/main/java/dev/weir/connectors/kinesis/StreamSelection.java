package dev.weir.connectors.kinesis;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stream, as the config spells it.
 *
 * @param pinned the only shards to read, or none to share all of them with other instances
 */
record StreamSelection(String stream, Set<String> pinned) {
    private static final Pattern ITEM = Pattern.compile("(arn:[^/]+/[\\w.-]+|[\\w.-]+)(?::(?:shardId-)?(\\d{1,12}))?");

    /** Each item may hold several, with commas between. */
    static List<StreamSelection> of(List<String> items) {
        Map<String, Set<String>> byStream = new LinkedHashMap<>();
        Set<Boolean> pinning = new HashSet<>();
        for (String item : String.join(",", items).split(",", -1)) {
            Matcher parts = ITEM.matcher(item.strip());
            if (!parts.matches()) {
                throw new IllegalArgumentException(
                        "'" + item + "' is not a stream's name or ARN, with or without :SHARD");
            }
            Set<String> shards = byStream.computeIfAbsent(parts.group(1), unused -> new TreeSet<>());
            pinning.add(parts.group(2) != null);
            if (parts.group(2) != null) {
                shards.add(ShardInfo.idOf(parts.group(2)));
            }
        }
        if (pinning.size() > 1) {
            throw new IllegalArgumentException("whole streams and single shards cannot be mixed");
        }
        return byStream.entrySet().stream()
                .map(entry -> new StreamSelection(entry.getKey(), entry.getValue()))
                .toList();
    }
}
