package dev.weir.console.api;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.admin.records.RecordBrowser;
import dev.weir.admin.records.RecordFilter;
import dev.weir.admin.records.RecordSearch;
import dev.weir.console.source.RecordSchemas;
import dev.weir.http.HttpRefusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;

/** A page of a topic's records, or a step of a search. */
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
        boolean forwards = arguments.optional("from").isPresent();
        if (forwards && arguments.optional("before").isPresent()) {
            throw HttpRefusal.badRequest("Give 'from' or 'before', and not both");
        }
        LogPlace place = arguments.place(forwards ? "from" : "before", LogPlace.Edge.END);
        int limit = arguments.number("limit", 1, MAX_RECORDS).orElse(DEFAULT_RECORDS);

        TopicDescription description = call.topics().describeFor(AclOperation.READ, arguments.text("topic"));
        ClusterSession cluster = call.cluster();
        List<PartitionOffsets> spans =
                spansOf(firstFew(arguments.partitions().of(description), call), description, call);
        Map<TopicPartition, Long> offsets = place.nearest(cluster, spans);
        try (var browser = new RecordBrowser(cluster, description, limit, PAGE_BYTES)) {
            RecordBrowser.Page page = forwards ? browser.after(spans, offsets) : browser.before(spans, offsets);
            return JsonObject.of(
                            "records",
                            page.records().stream()
                                    .map(record -> RecordJson.of(record, call.schemas(), PAGE_BYTES / limit))
                                    .toList())
                    .and("topic_id", description.topicId().toString())
                    .and(
                            "outside",
                            place instanceof LogPlace.AtTime ? List.of() : outside(place.wanted(cluster, spans), spans))
                    .and("older", LogPlace.cursorOf(page.from()))
                    .and("newer", LogPlace.cursorOf(page.until()))
                    .and("has_older", !page.from().equals(LogPlace.Edge.START.nearest(cluster, spans)))
                    .and("has_newer", !page.until().equals(LogPlace.Edge.END.nearest(cluster, spans)));
        }
    }

    /** The partitions that lack the offset that was asked for. */
    private static List<JsonObject> outside(Map<TopicPartition, Long> wanted, List<PartitionOffsets> spans) {
        List<JsonObject> outside = new ArrayList<>();
        for (PartitionOffsets span : spans) {
            long offset = requireNonNull(wanted.get(span.partition()));
            if (offset != span.clamp(offset)) {
                outside.add(JsonObject.of("partition", span.partition().partition())
                        .and("offset", offset)
                        .and("start_offset", span.start())
                        .and("end_offset", span.end()));
            }
        }
        return outside;
    }

    static JsonObject search(ApiCall call) {
        RequestParameters arguments = call.arguments;
        Optional<String> text = arguments.optional("text");
        if (text.isPresent() == arguments.optional("filter").isPresent()) {
            throw HttpRefusal.badRequest("Give either 'text' or 'filter'");
        }
        LogPlace from = arguments.place("from", LogPlace.Edge.START);
        int limit = arguments.number("limit", 1, MAX_RECORDS).orElse(DEFAULT_RECORDS);
        TopicDescription topic = call.topics().describeFor(AclOperation.READ, arguments.text("topic"));
        RecordFilter filter = text.map(RecordFilter::ofText)
                .orElseGet(() -> RecordFilter.ofBloblang(arguments.text("filter")))
                .onDecoded(bytes -> call.schemas().decode(bytes).map(RecordSchemas.Decoded::json));

        List<PartitionOffsets> spans = spansOf(arguments.partitions().of(topic), topic, call);
        RecordSearch.Step step = new RecordSearch(call.cluster(), topic, filter, limit, PAGE_BYTES)
                .step(spans, from, arguments.optional("resume"));
        return JsonObject.of(
                        "records",
                        step.matches().stream()
                                .map(record -> RecordJson.of(record, call.schemas(), PAGE_BYTES / limit))
                                .toList())
                .and("searched", step.searched())
                .and("remaining", step.remaining())
                .and("resume", step.resume())
                .and("unjudged", step.unjudged())
                .and("unjudged_reason", step.unjudgedReason());
    }

    private static List<TopicPartition> firstFew(List<TopicPartition> chosen, ApiCall call) {
        if (chosen.size() > MAX_PARTITIONS) {
            call.problems()
                    .add(String.format(
                            Locale.ROOT,
                            "These records are from the first %d of %,d partitions. Name others to see theirs",
                            MAX_PARTITIONS,
                            chosen.size()));
        }
        return chosen.subList(0, Math.min(chosen.size(), MAX_PARTITIONS));
    }

    private static List<PartitionOffsets> spansOf(List<TopicPartition> chosen, TopicDescription topic, ApiCall call) {
        for (TopicPartition partition : chosen) {
            if (!TopicAdmin.hasLeader(topic.partitions().get(partition.partition()))) {
                throw new HttpRefusal(
                        503,
                        "Partition " + partition.partition() + " has no leader. Name the others to see their records");
            }
        }
        return PartitionOffsets.of(call.cluster(), chosen, IsolationLevel.READ_COMMITTED);
    }
}
