package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData.TopicPartitions;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocolCollection;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Utils;

/** One run of a consumer of either protocol, which knows what it is reading. It has one request in flight. */
final class ModelConsumer {
    enum Protocol {
        EAGER,
        COOPERATIVE,
        CONSUMER
    }

    final Protocol protocol;
    final String instanceId;
    List<Integer> reading = List.of();

    /** How often it was told that its partitions are no longer its own, so that it could not commit. */
    int losses;

    private final GroupRig rig;
    private String memberId;
    private int epoch;
    private JoinGroupResponseData joined;
    private boolean synced;
    private Call<?> call;
    private Runnable onReply;

    ModelConsumer(GroupRig rig, Protocol protocol, String instanceId) {
        this.rig = rig;
        this.protocol = protocol;
        this.instanceId = instanceId;
        memberId = protocol == Protocol.CONSUMER ? "m" + rig.sim.random().nextInt() : "";
    }

    void loseConnection() {
        call = null;
    }

    void close() {
        reading = List.of();
        if (protocol == Protocol.CONSUMER) {
            rig.send(
                    consumerHeartbeat().setMemberEpoch(instanceId == null ? -1 : -2),
                    1,
                    ConsumerGroupHeartbeatResponseData.class);
        } else if (instanceId == null) {
            rig.send(GroupRequests.leave(memberId, null), 5, LeaveGroupResponseData.class);
        }
    }

    void act() {
        if (call != null) {
            if (call.isAnswered()) {
                call = null;
                onReply.run();
            }
        } else if (protocol == Protocol.CONSUMER) {
            send(rig.post(consumerHeartbeat(), 1, ConsumerGroupHeartbeatResponseData.class), this::onConsumerHeartbeat);
        } else if (joined == null) {
            join();
        } else if (!synced) {
            sync();
        } else {
            var request = GroupRequests.heartbeat(joined).setGroupInstanceId(instanceId);
            send(rig.post(request, 4, HeartbeatResponseData.class), response -> passes(response.errorCode()));
        }
    }

    private ConsumerGroupHeartbeatRequestData consumerHeartbeat() {
        var owned = new TopicPartitions()
                .setTopicId(rig.catalog.topic(TOPIC).id().toUuid())
                .setPartitions(reading);
        return new ConsumerGroupHeartbeatRequestData()
                .setGroupId(GROUP)
                .setMemberId(memberId)
                .setInstanceId(instanceId)
                .setMemberEpoch(epoch)
                .setRebalanceTimeoutMs(GroupRequests.REBALANCE_MILLIS)
                .setSubscribedTopicNames(List.of(TOPIC))
                .setTopicPartitions(epoch == 0 ? List.of() : List.of(owned));
    }

    private void onConsumerHeartbeat(ConsumerGroupHeartbeatResponseData response) {
        Errors error = Errors.forCode(response.errorCode());
        assertThat(error).isIn(Errors.NONE, Errors.COORDINATOR_LOAD_IN_PROGRESS, Errors.FENCED_MEMBER_EPOCH);
        if (error == Errors.NONE) {
            epoch = response.memberEpoch();
            reading = response.assignment().topicPartitions().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .toList();
        } else if (error == Errors.FENCED_MEMBER_EPOCH) {
            lose();
        }
    }

    private void join() {
        reading = protocol == Protocol.EAGER ? List.of() : reading;
        var subscription = new Subscription(
                List.of(TOPIC),
                null,
                reading.stream().map(index -> new TopicPartition(TOPIC, index)).toList(),
                epoch,
                Optional.empty());
        var protocols = new JoinGroupRequestProtocolCollection();
        protocols.add(new JoinGroupRequestProtocol()
                .setName("sticky")
                .setMetadata(Utils.toArray(ConsumerProtocol.serializeSubscription(subscription))));
        var request =
                GroupRequests.join(memberId).setGroupInstanceId(instanceId).setProtocols(protocols);
        send(rig.post(request, 9, JoinGroupResponseData.class), response -> {
            if (response.errorCode() == Errors.MEMBER_ID_REQUIRED.code()) {
                memberId = response.memberId();
            } else if (passes(response.errorCode())) {
                memberId = response.memberId();
                joined = response;
            }
        });
    }

    private void sync() {
        var request = GroupRequests.sync(joined).setGroupInstanceId(instanceId).setAssignments(assignments());
        send(rig.post(request, 5, SyncGroupResponseData.class), response -> {
            synced = passes(response.errorCode());
            if (synced) {
                epoch = joined.generationId();
                List<Integer> before = reading;
                reading = response.assignment().length == 0
                        ? List.of()
                        : ConsumerProtocol.deserializeAssignment(ByteBuffer.wrap(response.assignment()))
                                .partitions()
                                .stream()
                                .map(TopicPartition::partition)
                                .toList();
                if (!reading.containsAll(before)) {
                    rejoin();
                }
            }
        });
    }

    /** Of a leader, by Kafka's own assignor. */
    private List<SyncGroupRequestAssignment> assignments() {
        Map<String, Subscription> members = new HashMap<>();
        joined.members()
                .forEach(member -> members.put(
                        member.memberId(),
                        ConsumerProtocol.deserializeSubscription(ByteBuffer.wrap(member.metadata()))));
        if (members.isEmpty()) {
            return List.of();
        }
        return new CooperativeStickyAssignor()
                .assign(Map.of(TOPIC, rig.catalog.topic(TOPIC).lanes().size()), members).entrySet().stream()
                        .map(share -> new SyncGroupRequestAssignment()
                                .setMemberId(share.getKey())
                                .setAssignment(Utils.toArray(
                                        ConsumerProtocol.serializeAssignment(new Assignment(share.getValue())))))
                        .toList();
    }

    private boolean passes(short errorCode) {
        Errors error = Errors.forCode(errorCode);
        assertThat(error)
                .isIn(Errors.NONE, Errors.REBALANCE_IN_PROGRESS, Errors.ILLEGAL_GENERATION, Errors.UNKNOWN_MEMBER_ID);
        if (error == Errors.ILLEGAL_GENERATION || error == Errors.UNKNOWN_MEMBER_ID) {
            lose();
            memberId = error == Errors.UNKNOWN_MEMBER_ID ? "" : memberId;
        }
        if (error != Errors.NONE) {
            rejoin();
        }
        return error == Errors.NONE;
    }

    private void rejoin() {
        joined = null;
        synced = false;
    }

    private void lose() {
        losses += reading.isEmpty() ? 0 : 1;
        reading = List.of();
        epoch = 0;
    }

    private <R extends ApiMessage> void send(Call<R> sent, Consumer<R> handler) {
        call = sent;
        onReply = () -> handler.accept(sent.response());
    }
}
