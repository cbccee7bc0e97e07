package dev.weir.broker.group.streams;

import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.MemberRoster;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One stream thread, and its way towards its tasks. */
record StreamsMember(String memberId, Profile profile, MemberProgress<Task> progress) implements MemberRoster.Member {
    /**
     * What a member says of itself.
     *
     * @param processId shared by the threads of one instance, which has one directory for each task's state
     * @param endpoint where the instance answers interactive queries
     */
    record Profile(
            @Nullable String instanceId,
            @Nullable String rackId,
            String clientId,
            String clientHost,
            int rebalanceTimeoutMillis,
            int topologyEpoch,
            String processId,
            @Nullable QueryEndpoint endpoint,
            Map<String, String> tags) {
        boolean isAssignedAlike(Profile other) {
            return topologyEpoch == other.topologyEpoch && processId.equals(other.processId) && tags.equals(other.tags);
        }
    }

    record QueryEndpoint(String host, int port) {}

    @Override
    public @Nullable String instanceId() {
        return profile.instanceId();
    }

    @Override
    public int rebalanceTimeoutMillis() {
        return profile.rebalanceTimeoutMillis();
    }

    /** Its tasks may not be those of the group's topology, so it gets none. */
    boolean isBehind(StreamsTopology topology) {
        return profile.topologyEpoch() < topology.epoch();
    }

    StreamsMember withProgress(MemberProgress<Task> next) {
        return new StreamsMember(memberId, profile, next);
    }
}
