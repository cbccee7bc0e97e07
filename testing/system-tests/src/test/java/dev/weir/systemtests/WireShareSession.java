package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Clients;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Reads partition 0 for a share group, and fetches only when it is told to. The Java client at times fetches ahead. */
final class WireShareSession implements AutoCloseable {
    private final WireSession wire;
    private final String group;
    private final Uuid topicId;
    private final String memberId = Uuid.randomUuid().toString();
    private int epoch;

    WireShareSession(Clients clients, String group, String topic) throws Exception {
        wire = new WireSession(clients.bootstrapServers());
        this.group = group;
        try (Admin admin = clients.admin()) {
            topicId = admin.describeTopics(List.of(topic))
                    .allTopicNames()
                    .get()
                    .get(topic)
                    .topicId();
        }
    }

    /** Makes it a member, which also has the group begin in the topic. */
    void join(String topic) {
        var request = new ShareGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setSubscribedTopicNames(List.of(topic));
        assertThat(wire.call(request, 1, ShareGroupHeartbeatResponseData.class).errorCode())
                .isZero();
    }

    /** Waits for records, and returns their offsets. */
    List<Long> take(int most) {
        return WireSession.poll(() -> fetch(most), offsets -> !offsets.isEmpty());
    }

    private List<Long> fetch(int most) {
        var topic = new ShareFetchRequestData.FetchTopic().setTopicId(topicId);
        topic.partitions().add(new ShareFetchRequestData.FetchPartition());
        var request = new ShareFetchRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setShareSessionEpoch(epoch++)
                .setShareAcquireMode((byte) 1)
                .setMaxRecords(most)
                .setBatchSize(most)
                .setMinBytes(1)
                .setMaxWaitMs(100);
        request.topics().add(topic);
        return wire.call(request, 2, ShareFetchResponseData.class).responses().stream()
                .flatMap(answer -> answer.partitions().stream())
                .flatMap(answer -> answer.acquiredRecords().stream())
                .flatMap(run -> LongStream.rangeClosed(run.firstOffset(), run.lastOffset())
                        .boxed())
                .toList();
    }

    Errors acknowledge(AcknowledgeType type, long first, long last) {
        var batch = new ShareAcknowledgeRequestData.AcknowledgementBatch()
                .setFirstOffset(first)
                .setLastOffset(last)
                .setAcknowledgeTypes(List.of(type.id));
        var topic = new ShareAcknowledgeRequestData.AcknowledgeTopic().setTopicId(topicId);
        topic.partitions()
                .add(new ShareAcknowledgeRequestData.AcknowledgePartition().setAcknowledgementBatches(List.of(batch)));
        var request = new ShareAcknowledgeRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setShareSessionEpoch(epoch++);
        request.topics().add(topic);
        return Errors.forCode(wire.call(request, 2, ShareAcknowledgeResponseData.class)
                .responses()
                .iterator()
                .next()
                .partitions()
                .get(0)
                .errorCode());
    }

    @Override
    public void close() throws IOException {
        wire.close();
    }
}
