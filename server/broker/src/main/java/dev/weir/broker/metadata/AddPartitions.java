package dev.weir.broker.metadata;

import java.util.OptionalInt;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Raises a topic's partition count. */
public final class AddPartitions extends TopicChange {
    private final String name;
    private final int count;
    private final OptionalInt assignments;

    /**
     * @param count the partitions that the topic is to have in all
     * @param assignments how many new partitions the client named replicas for, if it named any
     */
    public AddPartitions(String name, int count, OptionalInt assignments) {
        this.name = name;
        this.count = count;
        this.assignments = assignments;
    }

    @Override
    TopicResult plan(MetadataBatch draft) {
        TopicRecord topic = draft.topics().find(name);
        if (topic == null) {
            return TopicResult.refused(TopicNames.unknown(name));
        }
        int factor = draft.lanes().factorOf(topic.lanes().get(0));
        ApiError error = check(topic.lanes().size(), factor, draft);
        return error.isFailure()
                ? TopicResult.refused(error)
                : TopicResult.of(
                        topic.withLanes(draft.nextVersion(), draft.placePartitions(topic.lanes(), count, factor)));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        TopicRecord topic = topics.find(name);
        return topic == null || count <= topic.lanes().size()
                ? 0
                : count - topic.lanes().size();
    }

    private ApiError check(int existing, int factor, MetadataBatch draft) {
        if (count <= existing) {
            String message =
                    "Topic '%s' already has %s partition(s), so %s is no increase.".formatted(name, existing, count);
            return new ApiError(Errors.INVALID_PARTITIONS, message);
        }
        int added = count - existing;
        if (assignments.orElse(added) != added) {
            String message =
                    "%s partition(s) would be added, but %s are assigned.".formatted(added, assignments.getAsInt());
            return new ApiError(Errors.INVALID_REPLICA_ASSIGNMENT, message);
        }
        return draft.checkRoomFor(added, factor);
    }
}
