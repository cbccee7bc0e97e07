package dev.weir.channel;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery would do, and lose.
 *
 * @param plan the id to give back, so that no other plan than this one is carried out
 */
public record RecoveryPreview(String plan, List<LaneFate> lanes, List<TopicFate> topics, List<String> notes) {
    public record LaneFate(
            int lane, String role, int fromNode, @Nullable String lastWrite, String fate) {}

    public record TopicFate(String topic, String partitions, String fate) {}

    /** From the entries, named KIND.NUMBER.FIELD, in which nodes pass a plan to each other and through a data directory. */
    public static RecoveryPreview ofEntries(Map<String, String> entries) {
        return new RecoveryPreview(
                requireNonNull(entries.get("plan")),
                rows(
                        entries,
                        "lane",
                        (number, field) -> new LaneFate(
                                number,
                                field.apply("role"),
                                Integer.parseInt(field.apply("node")),
                                field.apply("last_write").isEmpty() ? null : field.apply("last_write"),
                                field.apply("fate"))),
                rows(
                        entries,
                        "topic",
                        (number, field) ->
                                new TopicFate(field.apply("name"), field.apply("partitions"), field.apply("fate"))),
                rows(entries, "note", (number, field) -> field.apply("text")));
    }

    private static <T> List<T> rows(
            Map<String, String> entries, String kind, BiFunction<Integer, UnaryOperator<String>, T> row) {
        return entries.keySet().stream()
                .map(name -> name.split("\\.", 3))
                .filter(name -> name.length == 3 && name[0].equals(kind))
                .map(name -> Integer.valueOf(name[1]))
                .distinct()
                .sorted()
                .map(number ->
                        row.apply(number, field -> requireNonNull(entries.get(kind + "." + number + "." + field))))
                .toList();
    }
}
