package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** A client that joins, syncs and then commits, one request at a time, and reacts to errors as Kafka's does. */
final class SimulatedMember {
    private final GroupRig rig;
    private final String instanceId;
    private final LongSupplier offsets;
    private final LongConsumer onCommitted;
    private String memberId = "";
    private JoinGroupResponseData joined;
    private boolean assigned;
    private Call<?> call;
    private Runnable onReply;

    SimulatedMember(GroupRig rig, String instanceId, LongSupplier offsets, LongConsumer onCommitted) {
        this.rig = rig;
        this.instanceId = instanceId;
        this.offsets = offsets;
        this.onCommitted = onCommitted;
    }

    /** The request in flight, if any. */
    Optional<Call<?>> call() {
        return Optional.ofNullable(call);
    }

    void loseConnection() {
        call = null;
    }

    void restart() {
        loseConnection();
        react(Errors.UNKNOWN_MEMBER_ID.code());
    }

    void leave() {
        rig.post(GroupRequests.leave(memberId, instanceId), 5, LeaveGroupResponseData.class);
        restart();
    }

    int assignedGeneration() {
        return assigned ? joined.generationId() : -1;
    }

    void act() {
        if (call != null) {
            if (call.isAnswered()) {
                call = null;
                onReply.run();
            }
        } else if (joined == null) {
            join();
        } else if (!assigned) {
            sync();
        } else if (rig.sim.random().nextBoolean()) {
            commit();
        } else {
            var request = GroupRequests.heartbeat(joined).setGroupInstanceId(instanceId);
            send(rig.post(request, 4, HeartbeatResponseData.class), response -> react(response.errorCode()));
        }
    }

    private void join() {
        var request = GroupRequests.join(memberId).setGroupInstanceId(instanceId);
        send(rig.post(request, 9, JoinGroupResponseData.class), response -> {
            if (response.errorCode() == Errors.MEMBER_ID_REQUIRED.code() || react(response.errorCode())) {
                memberId = response.memberId();
                joined = response.errorCode() == 0 ? response : null;
            }
        });
    }

    private void sync() {
        var request = GroupRequests.sync(joined).setGroupInstanceId(instanceId);
        send(rig.post(request, 5, SyncGroupResponseData.class), response -> {
            assigned = react(response.errorCode());
            // In a consumer group nobody leads, and the coordinator assigns.
            if (assigned && instanceId == null && !joined.leader().isEmpty()) {
                assertThat(response.assignment()).isEqualTo(GroupRequests.share(memberId, joined.generationId()));
            }
        });
    }

    private void commit() {
        long offset = offsets.getAsLong();
        var request =
                GroupRequests.commitAs(joined, GroupRequests.TOPIC, offset).setGroupInstanceId(instanceId);
        send(rig.post(request, 9, OffsetCommitResponseData.class), response -> {
            if (react(response.topics().get(0).partitions().get(0).errorCode())) {
                onCommitted.accept(offset);
            }
        });
    }

    private <R extends ApiMessage> void send(Call<R> sent, Consumer<R> handler) {
        call = sent;
        onReply = () -> handler.accept(sent.response());
    }

    private boolean react(short errorCode) {
        Errors error = Errors.forCode(errorCode);
        if (error == Errors.UNKNOWN_MEMBER_ID || error == Errors.FENCED_INSTANCE_ID) {
            memberId = "";
        }
        if (error != Errors.NONE) {
            joined = null;
            assigned = false;
        }
        return error == Errors.NONE;
    }
}
