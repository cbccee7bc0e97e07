package dev.weir.broker.group;

import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** Translates between OffsetFetch 1-7, which is about one group, and the later layout. */
final class SingleGroupOffsetFetch {
    private SingleGroupOffsetFetch() {}

    static OffsetFetchRequestGroup group(OffsetFetchRequestData request) {
        OffsetFetchRequestGroup group = new OffsetFetchRequestGroup().setGroupId(request.groupId());
        if (request.topics() == null) {
            return group.setTopics(null);
        }
        for (OffsetFetchRequestTopic topic : request.topics()) {
            group.topics()
                    .add(new OffsetFetchRequestTopics()
                            .setName(topic.name())
                            .setPartitionIndexes(topic.partitionIndexes()));
        }
        return group;
    }

    static OffsetFetchResponseData response(
            OffsetFetchRequestData request, OffsetFetchResponseGroup group, short version) {
        OffsetFetchResponseData response = new OffsetFetchResponseData().setErrorCode(group.errorCode());
        if (version < 2 && group.errorCode() != Errors.NONE.code()) {
            // There is no field for the group's error, so every partition carries it.
            return response.setTopics(request.topics().stream()
                    .map(topic -> failed(topic, group.errorCode()))
                    .toList());
        }
        return response.setTopics(group.topics().stream()
                .map(topic -> new OffsetFetchResponseTopic()
                        .setName(topic.name())
                        .setPartitions(topic.partitions().stream()
                                .map(SingleGroupOffsetFetch::row)
                                .toList()))
                .toList());
    }

    private static OffsetFetchResponseTopic failed(OffsetFetchRequestTopic topic, short errorCode) {
        return new OffsetFetchResponseTopic()
                .setName(topic.name())
                .setPartitions(topic.partitionIndexes().stream()
                        .map(index -> new OffsetFetchResponsePartition()
                                .setPartitionIndex(index)
                                .setCommittedOffset(-1)
                                .setErrorCode(errorCode))
                        .toList());
    }

    private static OffsetFetchResponsePartition row(OffsetFetchResponsePartitions partition) {
        return new OffsetFetchResponsePartition()
                .setPartitionIndex(partition.partitionIndex())
                .setCommittedOffset(partition.committedOffset())
                .setCommittedLeaderEpoch(partition.committedLeaderEpoch())
                .setMetadata(partition.metadata())
                .setErrorCode(partition.errorCode());
    }
}
