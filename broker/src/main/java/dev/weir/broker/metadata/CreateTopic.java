package dev.weir.broker.metadata;

import static dev.weir.log.Invariants.invariant;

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
    private final Map<String, String> overrides;

    /** The overrides must have passed {@link TopicDefaults#check}. */
    public CreateTopic(String name, int partitions, int replicationFactor, Map<String, String> overrides) {
        invariant(partitions > 0, "a topic with no partitions");
        this.name = name;
        this.partitions = partitions;
        this.replicationFactor = replicationFactor;
        this.overrides = overrides;
    }

    @Override
    TopicResult plan(Draft draft) {
        ApiError error = check(draft);
        if (error.isFailure()) {
            return TopicResult.refused(error);
        }
        TopicId id = TopicId.of(Uuid.randomUuid());
        List<LaneId> lanes = draft.place(List.of(), partitions);
        return TopicResult.of(
                new TopicRecord(id, draft.nextVersion(), false, name, replicationFactor, lanes, overrides));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        return partitions;
    }

    private ApiError check(Draft draft) {
        ApiError nameError = TopicNames.checkCreatable(name);
        if (nameError.isFailure()) {
            return nameError;
        }
        TopicRecord alike = draft.topics().findAlike(name);
        if (alike != null) {
            return alike.name().equals(name)
                    ? TopicNames.taken(name)
                    : TopicNames.invalid("Topic '%s' collides with '%s': '.' and '_' count as the same."
                            .formatted(name, alike.name()));
        }
        if (replicationFactor != 1) {
            String message = "A replication factor of " + replicationFactor + " is not possible with 1 node.";
            return new ApiError(Errors.INVALID_REPLICATION_FACTOR, message);
        }
        return draft.checkRoomFor(partitions);
    }
}
