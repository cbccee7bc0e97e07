package dev.weir.broker.metadata;

import dev.weir.broker.catalog.InternalTopics;
import dev.weir.log.TopicId;
import java.util.function.Function;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Deletes a topic with all its records. */
public final class DeleteTopic extends TopicChange {
    private final Function<TopicIndex, @Nullable TopicRecord> lookUp;
    private final ApiError ifMissing;

    private DeleteTopic(Function<TopicIndex, @Nullable TopicRecord> lookUp, ApiError ifMissing) {
        this.lookUp = lookUp;
        this.ifMissing = ifMissing;
    }

    public static DeleteTopic named(String name) {
        return new DeleteTopic(topics -> topics.find(name), TopicNames.unchangeable(name));
    }

    public static DeleteTopic withId(TopicId id) {
        ApiError ifMissing = id.equals(InternalTopics.OFFSETS_ID)
                ? TopicNames.unchangeable(InternalTopics.OFFSETS)
                : new ApiError(Errors.UNKNOWN_TOPIC_ID, "No topic has the id " + id.toUuid() + ".");
        return new DeleteTopic(topics -> topics.find(id), ifMissing);
    }

    @Override
    TopicResult plan(MetadataBatch draft) {
        TopicRecord topic = lookUp.apply(draft.topics());
        return topic == null ? TopicResult.refused(ifMissing) : TopicResult.of(topic.asDeleted(draft.nextVersion()));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        return 0;
    }
}
