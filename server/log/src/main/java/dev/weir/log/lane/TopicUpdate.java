package dev.weir.log.lane;

import dev.weir.log.TopicId;
import dev.weir.log.segment.RollPolicy;
import java.util.List;

/**
 * All that one lane should hold of a topic, as of a metadata version. Listed partitions that the lane lacks are
 * created, and those that it has but are not listed are deleted; so an empty list deletes the topic.
 *
 * @param firstStrictProducerId producers with lower ids may have written to a deleted topic of the same name, so in a
 *     new partition they may start at any sequence
 */
public record TopicUpdate(
        long version, TopicId topic, List<Integer> partitions, RollPolicy rollPolicy, long firstStrictProducerId) {
    public TopicUpdate {
        partitions = List.copyOf(partitions);
    }

    public TopicUpdate(long version, TopicId topic, List<Integer> partitions, RollPolicy rollPolicy) {
        this(version, topic, partitions, rollPolicy, 0);
    }
}
