package dev.weir.broker.produce;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.batch.BatchRejection;
import dev.weir.log.batch.BatchValidator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The schema ids in one batch for a topic that validates them. */
final class BatchSchemaIds implements BatchValidator.SchemaIdVisitor {
    private static final int MAX_IDS = 1000;

    private record Use(String field, long id) {}

    private final Topic topic;
    private final Map<Use, Integer> firstRecords = new LinkedHashMap<>(4);
    private long lastKeyId = NULL_FIELD;
    private long lastValueId = NULL_FIELD;

    private BatchSchemaIds(Topic topic) {
        this.topic = topic;
    }

    static @Nullable BatchSchemaIds of(Topic topic) {
        return topic.policy().validatesKeyIds() || topic.policy().validatesValueIds()
                ? new BatchSchemaIds(topic)
                : null;
    }

    @Override
    public void visit(int index, long keyId, long valueId) {
        if (keyId != lastKeyId && topic.policy().validatesKeyIds()) {
            lastKeyId = keyId;
            note("key", keyId, index);
        }
        if (valueId != lastValueId && topic.policy().validatesValueIds()) {
            lastValueId = valueId;
            note("value", valueId, index);
        }
    }

    private void note(String field, long id, int index) {
        if (id != NULL_FIELD && firstRecords.size() <= MAX_IDS) {
            firstRecords.putIfAbsent(new Use(field, id), index);
        }
    }

    @Nullable
    BatchRejection withoutRegistry() {
        return first(
                use -> true,
                use ->
                        ("The topic %s has confluent.%s.schema.validation, but this node has no schema registry, as the jar for embedding"
                                        + " leaves it out. Remove that setting, or run the node with the weir command")
                                .formatted(topic.name(), use.field()));
    }

    /** For what no registry could put right. */
    @Nullable
    BatchRejection malformed() {
        if (firstRecords.size() > MAX_IDS) {
            return BatchRejection.of(Errors.INVALID_RECORD, "The batch has more than " + MAX_IDS + " schema ids");
        }
        return first(
                use -> use.id() == NO_ID,
                use -> "The " + use.field() + " does not begin with a schema id, which " + topic.name() + " asks for");
    }

    @Nullable
    BatchRejection unregisteredIn(RegisteredIds registry) {
        return first(
                use -> !registry.has(subjectOf(use), (int) use.id()),
                use -> "The schema id " + use.id() + " is not registered for " + subjectOf(use));
    }

    private String subjectOf(Use use) {
        return topic.name() + "-" + use.field();
    }

    private @Nullable BatchRejection first(Predicate<Use> isFault, Function<Use, String> words) {
        for (Map.Entry<Use, Integer> use : firstRecords.entrySet()) {
            if (isFault.test(use.getKey())) {
                String message = words.apply(use.getKey());
                return new BatchRejection(
                        Errors.INVALID_RECORD,
                        message,
                        List.of(new BatchRejection.RecordError(use.getValue(), Errors.INVALID_RECORD, message)));
            }
        }
        return null;
    }
}
