package dev.weir.broker.group;

import dev.weir.log.TopicId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A copy of what one group has committed, for another thread.
 *
 * @param offsets a share group names its topics here with no commits, since the partitions keep its progress
 * @param subscriptions the topics of its members, if they were asked for and can be told
 */
public record GroupProgress(String groupId, Map<TopicId, TopicCommits> offsets, Set<String> subscriptions) {
    static GroupProgress of(Group group, boolean withSubscriptions) {
        Map<TopicId, TopicCommits> offsets = new HashMap<>();
        group.offsets()
                .topics()
                .forEach(topic ->
                        offsets.put(topic, TopicCommits.of(group.offsets().of(topic))));
        group.members().sharedTopics().forEach(topic -> offsets.put(topic, TopicCommits.NONE));
        return new GroupProgress(
                group.groupId(),
                offsets,
                withSubscriptions ? group.members().subscribedTopics().orElse(Set.of()) : Set.of());
    }
}
