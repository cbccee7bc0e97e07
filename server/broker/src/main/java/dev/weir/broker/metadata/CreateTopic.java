package dev.weir.broker.metadata;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Creates a topic under a new random id. */
public final class CreateTopic extends TopicChange {
    private final String name;
    private final int partitions;
    private final int replicationFactor;
    private final List<List<Integer>> assignments;
    private final Map<String, String> overrides;

    /** The overrides must have passed {@link TopicDefaults#checkNew}. */
    public CreateTopic(String name, int partitions, int replicationFactor, Map<String, String> overrides) {
        this(name, partitions, replicationFactor, List.of(), overrides);
    }

    /** With the nodes of each partition, which must all have as many. */
    public CreateTopic(String name, List<List<Integer>> assignments, Map<String, String> overrides) {
        this(name, assignments.size(), assignments.get(0).size(), assignments, overrides);
    }

    private CreateTopic(
            String name,
            int partitions,
            int replicationFactor,
            List<List<Integer>> assignments,
            Map<String, String> overrides) {
        this.assignments = assignments;
        invariant(partitions > 0, "a topic with no partitions");
        this.name = name;
        this.partitions = partitions;
        this.replicationFactor = replicationFactor;
        this.overrides = overrides;
    }

    /** An even number of replicas outlives no more failures than one fewer, so it gets one more where that is possible. */
    static int roundedUp(int factor, int nodes) {
        return factor % 2 == 0 && factor < nodes ? factor + 1 : factor;
    }

    private int replicationFactorFor(int nodes) {
        return assignments.isEmpty() ? roundedUp(replicationFactor, nodes) : replicationFactor;
    }

    @Override
    public LaneNeeds laneNeeds(Catalog catalog, ClusterLayout layout) {
        return assignments.isEmpty()
                ? LaneNeeds.ofFactor(replicationFactorFor(layout.hosts().size()), layout)
                : LaneNeeds.pinnedTo(assignments);
    }

    @Override
    TopicResult plan(MetadataBatch draft) {
        ApiError error = check(draft);
        if (error.isFailure()) {
            return TopicResult.refused(error);
        }
        TopicId id = TopicId.of(Uuid.randomUuid());
        int factor = replicationFactorFor(draft.lanes().nodes());
        List<LaneId> lanes = draft.placePartitions(List.of(), partitions, factor, assignments);
        return TopicResult.of(new TopicRecord(
                id,
                draft.nextVersion(),
                false,
                name,
                factor,
                lanes,
                overrides,
                TopicPast.PLAIN.after(Map.of(), overrides)));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        return partitions;
    }

    private ApiError check(MetadataBatch draft) {
        ApiError nameError = TopicNames.checkCreatable(name);
        if (nameError.isFailure()) {
            return nameError;
        }
        TopicRecord alike = draft.topics().findAlike(name);
        if (alike != null) {
            return alike.name().equals(name)
                    ? TopicNames.alreadyExists(name)
                    : TopicNames.invalid("Topic '%s' collides with '%s': '.' and '_' count as the same."
                            .formatted(name, alike.name()));
        }
        int nodes = draft.lanes().nodes();
        if (replicationFactor > nodes) {
            String message = "A replication factor of %d is not possible with %d node%s."
                    .formatted(replicationFactor, nodes, nodes == 1 ? "" : "s");
            return new ApiError(Errors.INVALID_REPLICATION_FACTOR, message);
        }
        return draft.checkRoomFor(partitions, replicationFactorFor(nodes), assignments);
    }
}
