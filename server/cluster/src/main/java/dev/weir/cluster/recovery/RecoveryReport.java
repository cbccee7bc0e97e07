package dev.weir.cluster.recovery;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.TopicRecord;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.RecoveryOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan in words, for {@code weir cluster recover}. */
record RecoveryReport(RecoveryPlan plan, List<TopicRecord> topics) {
    private static final int MOST_TOPIC_ROWS = 1000;
    private static final int MOST_PARTITIONS_NAMED = 100;
    private static final String MAY_LOSE = "its last writes may be lost";
    private static final String EMPTY = "all is lost, and it begins empty";

    Map<String, String> entries() {
        Map<String, String> entries = new LinkedHashMap<>(Map.of(RecoveryOrder.PLAN, plan.id()));
        Map<LaneId, String> fates = new HashMap<>();
        for (RecoveryPlan.Step step : plan.lanes()) {
            LaneCopy copy = step.copy();
            String fate = copy == null ? EMPTY : MAY_LOSE;
            long millis = copy == null ? 0 : copy.end().writtenMillis();
            fates.put(step.lane().id(), fate);
            put(
                    entries,
                    RecoveryOrder.LANE,
                    step.lane().id().number(),
                    Map.of(
                            "role",
                            step.lane().role().name().toLowerCase(Locale.ROOT),
                            "node",
                            Integer.toString(step.node()),
                            "last_write",
                            millis == 0 ? "" : Instant.ofEpochMilli(millis).toString(),
                            "fate",
                            fate));
        }
        List<Map<String, String>> rows =
                topics.stream().flatMap(topic -> rowsOf(topic, fates)).toList();
        for (int i = 0; i < Math.min(rows.size(), MOST_TOPIC_ROWS); i++) {
            put(entries, RecoveryOrder.TOPIC, i, rows.get(i));
        }
        List<String> notes = notes(rows.size());
        for (int i = 0; i < notes.size(); i++) {
            put(entries, RecoveryOrder.NOTE, i, Map.of("text", notes.get(i)));
        }
        return entries;
    }

    private static void put(Map<String, String> entries, String kind, int number, Map<String, String> fields) {
        fields.forEach((field, value) -> entries.put(kind + "." + number + "." + field, value));
    }

    private static Stream<Map<String, String>> rowsOf(TopicRecord topic, Map<LaneId, String> fates) {
        return Stream.of(EMPTY, MAY_LOSE).flatMap(fate -> {
            List<String> partitions = IntStream.range(0, topic.lanes().size())
                    .filter(index -> fate.equals(fates.get(topic.lanes().get(index))))
                    .mapToObj(Integer::toString)
                    .toList();
            int more = partitions.size() - MOST_PARTITIONS_NAMED;
            String named = partitions.stream().limit(MOST_PARTITIONS_NAMED).collect(Collectors.joining(","))
                    + (more > 0 ? " and " + more + " more" : "");
            return partitions.isEmpty()
                    ? Stream.empty()
                    : Stream.of(Map.of("name", topic.name(), "partitions", named, "fate", fate));
        });
    }

    private List<String> notes(int topicRows) {
        List<String> notes = new ArrayList<>();
        if (topicRows > MOST_TOPIC_ROWS) {
            notes.add("The table of topics leaves out " + (topicRows - MOST_TOPIC_ROWS) + " more rows.");
        }
        if (recovers(LaneRecord.Role.METADATA)) {
            notes.add("The last changes to topics, settings, users, ACLs and quotas may be undone, so check them.");
        }
        if (recovers(LaneRecord.Role.COORDINATOR)) {
            notes.add(
                    "Groups may go back to earlier commits, or have none if their lane begins empty. Restart transactional producers.");
        }
        if (topicRows > 0) {
            notes.add(
                    "The offsets of lost records will be used again, so a group's commit may lie too far ahead. Records that were deleted last may be back.");
            notes.add(
                    "A transaction that was under way is aborted, but may have been committed in some of its partitions.");
        }
        if (topics.stream()
                .anyMatch(topic -> topic.past() == TopicPast.TIERED
                        && topic.lanes().stream()
                                .distinct()
                                .anyMatch(lane -> plan.stepOf(lane).isPresent()))) {
            notes.add(
                    "A lane that is behind the object store changes nothing there until you run 'weir storage take-over'.");
        }
        if (!plan.lanes().isEmpty() && !plan.lost().isEmpty()) {
            notes.add("The data directories of nodes " + plan.lost().keySet() + " can never be used again.");
        }
        plan.damaged()
                .forEach(lane -> notes.add(
                        "Every copy of " + lane + " is damaged, so it is left alone. If it has one replica, run"
                                + " 'weir storage repair' on that node. To give it up, move lanes/" + lane.number()
                                + " out of each stopped node's directory, and recover again."));
        return notes;
    }

    private boolean recovers(LaneRecord.Role role) {
        return plan.lanes().stream().anyMatch(step -> step.lane().role() == role);
    }
}
