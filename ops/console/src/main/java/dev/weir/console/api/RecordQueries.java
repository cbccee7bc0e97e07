package dev.weir.console.api;

import dev.weir.console.kafka.ClusterSession;
import dev.weir.console.kafka.PartitionOffsets;
import dev.weir.console.kafka.RecordBrowser;
import dev.weir.console.kafka.RequestedPosition;
import dev.weir.http.HttpRefusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** A page of a topic's records. */
final class RecordQueries {
    /** A cursor names an offset in each, and must fit in an address. */
    private static final int MAX_PARTITIONS = 100;

    private static final int DEFAULT_RECORDS = 50;
    private static final int MAX_RECORDS = 500;
    /** Shared equally among as many records as were asked for. */
    private static final int PAGE_BYTES = 1 << 20;

    private RecordQueries() {}

    static JsonObject page(ApiCall call) {
        RequestParameters arguments = call.arguments;
        String topic = arguments.text("topic");
        call.require(AclOperation.READ, ResourceType.TOPIC, topic);
        Optional<String> from = arguments.optional("from");
        if (from.isPresent() && arguments.optional("before").isPresent()) {
            throw HttpRefusal.badRequest("Give 'from' or 'before', and not both");
        }
        RequestedPosition position = from.map(text -> RequestedPosition.parse("from", text))
                .orElseGet(() -> RequestedPosition.parse(
                        "before", arguments.optional("before").orElse("end")));
        int limit = arguments.number("limit", 1, MAX_RECORDS).orElse(DEFAULT_RECORDS);

        ClusterSession cluster = call.cluster();
        TopicDescription description = cluster.describe(topic);
        List<PartitionOffsets> spans = cluster.spans(readable(description, call), IsolationLevel.READ_COMMITTED);
        Map<TopicPartition, Long> offsets = position.resolve(cluster, spans);
        try (var browser = new RecordBrowser(cluster, description, limit, PAGE_BYTES)) {
            RecordBrowser.Page page = from.isPresent() ? browser.after(spans, offsets) : browser.before(spans, offsets);
            return JsonObject.of(
                            "records",
                            page.records().stream().map(RecordJson::of).toList())
                    .and("older", RequestedPosition.cursorOf(page.from()))
                    .and("newer", RequestedPosition.cursorOf(page.until()))
                    .and("has_older", !page.from().equals(RequestedPosition.Edge.START.resolve(cluster, spans)))
                    .and("has_newer", !page.until().equals(RequestedPosition.Edge.END.resolve(cluster, spans)));
        }
    }

    private static List<TopicPartition> readable(TopicDescription topic, ApiCall call) {
        List<TopicPartition> chosen = PartitionsParameter.of(topic, call.arguments);
        if (chosen.size() > MAX_PARTITIONS) {
            call.problems()
                    .add(String.format(
                            Locale.ROOT,
                            "These records are from the first %d of %,d partitions. Name others to see theirs",
                            MAX_PARTITIONS,
                            chosen.size()));
            chosen = chosen.subList(0, MAX_PARTITIONS);
        }
        for (TopicPartition partition : chosen) {
            if (!TopicQueries.hasLeader(topic.partitions().get(partition.partition()))) {
                throw new HttpRefusal(
                        503,
                        "Partition " + partition.partition() + " has no leader. Name the others to see their records");
            }
        }
        return chosen;
    }
}
