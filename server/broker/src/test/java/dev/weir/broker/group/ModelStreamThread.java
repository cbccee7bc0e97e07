package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import dev.weir.broker.testing.StreamsRequests;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A member of a Streams group. As the stock client does, it lists its tasks only when they have changed or a request has failed. */
final class ModelStreamThread {
    final String memberId;
    final String processId;
    final String instanceId;

    /** Named as Kafka Streams does, such as {@code 1_3}. */
    Set<String> active = Set.of();

    Set<String> standby = Set.of();
    int epoch;
    int fencings;
    StreamsGroupHeartbeatResponseData lastReply;

    private final GroupRig rig;
    private Call<StreamsGroupHeartbeatResponseData> inFlight;
    private boolean mustListTasks;

    ModelStreamThread(GroupRig rig, String memberId, String processId, String instanceId) {
        this.rig = rig;
        this.memberId = memberId;
        this.processId = processId;
        this.instanceId = instanceId;
    }

    StreamsGroupHeartbeatRequestData nextRequest() {
        if (epoch == 0) {
            return StreamsRequests.join(GROUP, memberId, TOPIC)
                    .setProcessId(processId)
                    .setInstanceId(instanceId);
        }
        var request = new StreamsGroupHeartbeatRequestData()
                .setGroupId(GROUP)
                .setMemberId(memberId)
                .setInstanceId(instanceId)
                .setMemberEpoch(epoch);
        return mustListTasks
                ? request.setActiveTasks(idsOf(active))
                        .setStandbyTasks(idsOf(standby))
                        .setWarmupTasks(List.of())
                : request;
    }

    /** Sends a heartbeat, or takes in the reply to the last if it has come. */
    void act() {
        if (inFlight == null) {
            post(nextRequest());
        } else if (inFlight.isAnswered()) {
            takeReply();
        }
    }

    StreamsGroupHeartbeatResponseData beat() {
        return exchange(nextRequest());
    }

    StreamsGroupHeartbeatResponseData exchange(StreamsGroupHeartbeatRequestData request) {
        post(request);
        rig.sim.settle();
        takeReply();
        return lastReply;
    }

    void loseConnection() {
        inFlight = null;
        mustListTasks = true;
    }

    /** It does not wait for the reply. */
    void close() {
        active = Set.of();
        standby = Set.of();
        epoch = instanceId == null ? -1 : MemberProgress.PAUSED_EPOCH;
        post(nextRequest());
    }

    private void post(StreamsGroupHeartbeatRequestData request) {
        inFlight = rig.post(request, 1, StreamsGroupHeartbeatResponseData.class);
        mustListTasks = false;
    }

    private void takeReply() {
        lastReply = inFlight.response();
        inFlight = null;
        Errors error = Errors.forCode(lastReply.errorCode());
        if (error == Errors.NONE) {
            epoch = lastReply.memberEpoch();
            if (lastReply.activeTasks() != null) {
                run(namesOf(lastReply.activeTasks()), namesOf(lastReply.standbyTasks()));
            }
            return;
        }
        mustListTasks = true;
        if (error == Errors.FENCED_MEMBER_EPOCH || error == Errors.UNKNOWN_MEMBER_ID) {
            fencings++;
            epoch = 0;
            run(Set.of(), Set.of());
        } else {
            assertThat(error)
                    .isIn(Errors.NOT_COORDINATOR, Errors.COORDINATOR_NOT_AVAILABLE, Errors.UNRELEASED_INSTANCE_ID);
        }
    }

    private void run(Set<String> nextActive, Set<String> nextStandby) {
        mustListTasks |= !nextActive.equals(active) || !nextStandby.equals(standby);
        active = nextActive;
        standby = nextStandby;
    }

    private static Set<String> namesOf(List<StreamsGroupHeartbeatResponseData.TaskIds> lists) {
        return lists.stream()
                .flatMap(tasks -> tasks.partitions().stream().map(partition -> tasks.subtopologyId() + "_" + partition))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static List<TaskIds> idsOf(Set<String> names) {
        return names.stream()
                .map(name -> name.split("_", 2))
                .map(parts ->
                        new TaskIds().setSubtopologyId(parts[0]).setPartitions(List.of(Integer.valueOf(parts[1]))))
                .toList();
    }
}
