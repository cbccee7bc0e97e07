package dev.weir.broker.testing;

import java.util.List;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Topology;

/** The requests of an application that regroups one topic and counts it. */
public final class StreamsRequests {
    public static final String REPARTITION = "app-repartition";
    public static final String CHANGELOG = "app-changelog";

    private StreamsRequests() {}

    /** Subtopology 0 has no state, and subtopology 1 has. */
    public static Topology topology(String source) {
        return new Topology()
                .setSubtopologies(List.of(
                        new Subtopology()
                                .setSubtopologyId("0")
                                .setSourceTopics(List.of(source))
                                .setRepartitionSinkTopics(List.of(REPARTITION)),
                        new Subtopology()
                                .setSubtopologyId("1")
                                .setRepartitionSourceTopics(List.of(new TopicInfo().setName(REPARTITION)))
                                .setStateChangelogTopics(List.of(new TopicInfo().setName(CHANGELOG)))));
    }

    /** In a process of its own. */
    public static StreamsGroupHeartbeatRequestData join(String groupId, String memberId, String source) {
        return new StreamsGroupHeartbeatRequestData()
                .setGroupId(groupId)
                .setMemberId(memberId)
                .setProcessId(memberId)
                .setRebalanceTimeoutMs(60_000)
                .setTopology(topology(source))
                .setActiveTasks(List.of())
                .setStandbyTasks(List.of())
                .setWarmupTasks(List.of());
    }
}
