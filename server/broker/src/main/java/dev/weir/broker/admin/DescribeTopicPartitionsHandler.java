package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.TopicNames;
import java.util.List;
import java.util.TreeSet;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeTopicPartitions 0: topics by name, a page of partitions at a time. It creates none. */
record DescribeTopicPartitionsHandler(Catalog catalog, TopicDescriber describer)
        implements ApiHandler<DescribeTopicPartitionsRequestData> {
    private static final int MAX_PARTITIONS_PER_PAGE = 2000;

    @Override
    public ApiSpec<DescribeTopicPartitionsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_TOPIC_PARTITIONS, DescribeTopicPartitionsRequestData.class, 0, 0);
    }

    @Override
    public void handle(DescribeTopicPartitionsRequestData request, RequestExchange exchange) {
        TreeSet<String> names = new TreeSet<>();
        request.topics().forEach(topic -> names.add(topic.name()));
        var response = new DescribeTopicPartitionsResponseData();
        DescribeTopicPartitionsRequestData.Cursor cursor = request.cursor();
        if (cursor != null
                && (cursor.partitionIndex() < 0 || !(names.isEmpty() || names.contains(cursor.topicName())))) {
            KeyedLists.makeRoom(response.topics(), names.size());
            names.forEach(name -> response.topics().add(refusal(name, Errors.INVALID_REQUEST)));
        } else {

            int room = Math.max(1, Math.min(MAX_PARTITIONS_PER_PAGE, request.responsePartitionLimit()));
            var start = cursor == null ? new DescribeTopicPartitionsRequestData.Cursor() : cursor;
            KeyedLists.makeRoom(response.topics(), names.isEmpty() ? room : names.size());
            fillPage(
                    response,
                    names.isEmpty() ? catalog.namesFrom(start.topicName()) : names.tailSet(start.topicName()),
                    start,
                    room);
        }
        exchange.reply(response);
    }

    private void fillPage(
            DescribeTopicPartitionsResponseData page,
            Iterable<String> names,
            DescribeTopicPartitionsRequestData.Cursor start,
            int room) {
        int left = room;
        for (String name : names) {
            Topic topic = catalog.topic(name);
            if (topic == null) {
                boolean illegal = TopicNames.checkForm(name).isFailure();
                page.topics()
                        .add(refusal(
                                name, illegal ? Errors.INVALID_TOPIC_EXCEPTION : Errors.UNKNOWN_TOPIC_OR_PARTITION));
                continue;
            }
            int count = topic.lanes().size();
            int from = name.equals(start.topicName()) ? Math.min(count, start.partitionIndex()) : 0;
            int to = Math.min(count, from + left);
            if (left > 0) {
                page.topics().add(describe(topic, from, to));
            }
            if (to < count) {
                page.setNextCursor(new DescribeTopicPartitionsResponseData.Cursor()
                        .setTopicName(name)
                        .setPartitionIndex(to));
                return;
            }
            left -= to - from;
        }
    }

    private DescribeTopicPartitionsResponseTopic describe(Topic topic, int from, int to) {
        return new DescribeTopicPartitionsResponseTopic()
                .setName(topic.name())
                .setIsInternal(InternalTopics.contains(topic.name()))
                .setTopicId(topic.id().toUuid())
                .setTopicAuthorizedOperations(AuthorizedOperations.ON_TOPIC)
                .setPartitions(describer.describe(topic, from, to).stream()
                        .map(DescribeTopicPartitionsHandler::toResponsePartition)
                        .toList());
    }

    private static DescribeTopicPartitionsResponsePartition toResponsePartition(MetadataResponsePartition partition) {
        return new DescribeTopicPartitionsResponsePartition()
                .setPartitionIndex(partition.partitionIndex())
                .setLeaderId(partition.leaderId())
                .setLeaderEpoch(partition.leaderEpoch())
                .setReplicaNodes(partition.replicaNodes())
                .setIsrNodes(partition.isrNodes())
                .setOfflineReplicas(partition.offlineReplicas())
                .setEligibleLeaderReplicas(List.of())
                .setLastKnownElr(List.of());
    }

    private static DescribeTopicPartitionsResponseTopic refusal(String name, Errors error) {
        return new DescribeTopicPartitionsResponseTopic().setName(name).setErrorCode(error.code());
    }
}
