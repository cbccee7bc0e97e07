package dev.weir.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Raises a topic's partition count. */
public final class AddPartitions extends TopicChange {
    private final String name;
    private final int count;
    private final @Nullable List<List<Integer>> assignments;

    /**
     * @param count the partitions that the topic is to have in all
     * @param assignments the nodes of each new partition, if the client named any
     */
    public AddPartitions(String name, int count, @Nullable List<List<Integer>> assignments) {
        this.name = name;
        this.count = count;
        this.assignments = assignments;
    }

    @Override
    TopicResult plan(MetadataBatch draft) {
        TopicRecord topic = draft.topics().find(name);
        if (topic == null) {
            return TopicResult.refused(TopicNames.unchangeable(name));
        }
        int factor = draft.lanes().factorOf(topic.lanes().get(0));
        ApiError error = check(topic.lanes().size(), factor, draft);
        return error.isFailure()
                ? TopicResult.refused(error)
                : TopicResult.of(topic.withLanes(
                        draft.nextVersion(), draft.placePartitions(topic.lanes(), count, factor, named())));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        TopicRecord topic = topics.find(name);
        return topic == null || count <= topic.lanes().size()
                ? 0
                : count - topic.lanes().size();
    }

    private List<List<Integer>> named() {
        return requireNonNullElse(assignments, List.of());
    }

    @Override
    public LaneNeeds laneNeeds(Catalog catalog, ClusterLayout layout) {
        Topic topic = catalog.topic(name);
        LaneRecord first = topic == null ? null : layout.lane(topic.lanes().get(0));
        if (first == null) {
            return LaneNeeds.NONE;
        }
        return assignments == null
                ? LaneNeeds.ofFactor(first.replicationFactor(), layout)
                : LaneNeeds.pinnedTo(assignments);
    }

    private ApiError check(int existing, int factor, MetadataBatch draft) {
        if (count <= existing) {
            String message =
                    "Topic '%s' already has %s partition(s), so %s is no increase.".formatted(name, existing, count);
            return new ApiError(Errors.INVALID_PARTITIONS, message);
        }
        int added = count - existing;
        if (assignments != null && assignments.size() != added) {
            String message =
                    "%s partition(s) would be added, but %s are assigned.".formatted(added, assignments.size());
            return new ApiError(Errors.INVALID_REPLICA_ASSIGNMENT, message);
        }
        if (named().stream().anyMatch(nodeIds -> nodeIds.size() != factor)) {
            return new ApiError(
                    Errors.INVALID_REPLICA_ASSIGNMENT,
                    "Each new partition needs %d replica(s), as the first has.".formatted(factor));
        }
        return draft.checkRoomFor(added, factor, named());
    }
}
