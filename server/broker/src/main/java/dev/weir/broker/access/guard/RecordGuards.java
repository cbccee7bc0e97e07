package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static dev.weir.broker.access.guard.GuardedRequest.mapped;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import java.util.function.Predicate;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchMetadata;

/** The guards of the APIs that write, read and delete records. */
final class RecordGuards {
    private RecordGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(ProduceRequestData.class, ProduceResponseData.class, RecordGuards::produce);
        guards.add(FetchRequestData.class, FetchResponseData.class, RecordGuards::fetch);
        guards.add(ListOffsetsRequestData.class, ListOffsetsResponseData.class, RecordGuards::listOffsets);
        guards.add(
                OffsetForLeaderEpochRequestData.class,
                OffsetForLeaderEpochResponseData.class,
                RecordGuards::offsetForLeaderEpoch);
        guards.add(DeleteRecordsRequestData.class, DeleteRecordsResponseData.class, RecordGuards::deleteRecords);
    }

    private static void produce(ProduceRequestData request, GuardedRequest<ProduceResponseData> guarded) {
        boolean mayTransact = request.transactionalId() == null
                || guarded.authorize(WRITE, TRANSACTIONAL_ID, request.transactionalId());
        short error = mayTransact ? TOPIC_DENIED : Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code();
        guarded.removeUnauthorized(
                request.topicData(),
                topic -> mayTransact && guarded.authorizeTopic(WRITE, topic.name(), topic.topicId()),
                (response, topic) -> response.responses()
                        .add(new TopicProduceResponse()
                                .setName(topic.name())
                                .setTopicId(topic.topicId())
                                .setPartitionResponses(mapped(
                                        topic.partitionData(),
                                        partition -> new PartitionProduceResponse()
                                                .setIndex(partition.index())
                                                .setErrorCode(error)
                                                .setBaseOffset(-1)))));
    }

    /**
     * A session holds partitions that its requests do not name, so the response is checked too. A client that names a denied
     * topic is left without a session: it goes on naming that topic, and so gets it as soon as it is allowed.
     */
    private static void fetch(FetchRequestData request, GuardedRequest<FetchResponseData> guarded) {
        guarded.amendResponse(response -> {
            for (FetchableTopicResponse topic : response.responses()) {
                if (!guarded.allowsOnTopic(READ, topic.topic(), topic.topicId())) {
                    short error = guarded.nameOf(topic.topic(), topic.topicId()) == null
                            ? Errors.UNKNOWN_TOPIC_ID.code()
                            : TOPIC_DENIED;
                    topic.setPartitions(
                            mapped(topic.partitions(), partition -> partitionError(partition.partitionIndex(), error)));
                }
            }
        });
        Predicate<FetchTopic> readable = topic -> guarded.authorizeTopic(READ, topic.topic(), topic.topicId());
        if (request.topics().stream().allMatch(readable)) {
            return;
        }
        if (request.sessionEpoch() > FetchMetadata.INITIAL_EPOCH) {
            guarded.respond(new FetchResponseData().setErrorCode(Errors.FETCH_SESSION_ID_NOT_FOUND.code()));
            return;
        }
        request.setSessionEpoch(FetchMetadata.FINAL_EPOCH).setMaxWaitMs(0);
        guarded.removeUnauthorized(
                request.topics(),
                readable,
                (response, topic) -> response.responses()
                        .add(new FetchableTopicResponse()
                                .setTopic(topic.topic())
                                .setTopicId(topic.topicId())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> partitionError(partition.partition(), TOPIC_DENIED)))));
    }

    private static PartitionData partitionError(int index, short error) {
        return new PartitionData()
                .setPartitionIndex(index)
                .setErrorCode(error)
                .setHighWatermark(-1)
                .setRecords(MemoryRecords.EMPTY);
    }

    private static void listOffsets(ListOffsetsRequestData request, GuardedRequest<ListOffsetsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(DESCRIBE, topic.name()),
                (response, topic) -> response.setTopics(appended(
                        response.topics(),
                        new ListOffsetsTopicResponse()
                                .setName(topic.name())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> new ListOffsetsPartitionResponse()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void offsetForLeaderEpoch(
            OffsetForLeaderEpochRequestData request, GuardedRequest<OffsetForLeaderEpochResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(DESCRIBE, topic.topic()),
                (response, topic) -> response.topics()
                        .add(new OffsetForLeaderTopicResult()
                                .setTopic(topic.topic())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> new EpochEndOffset()
                                                .setPartition(partition.partition())
                                                .setErrorCode(TOPIC_DENIED)))));
    }

    private static void deleteRecords(
            DeleteRecordsRequestData request, GuardedRequest<DeleteRecordsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topics(), topic -> guarded.authorizeTopic(DELETE, topic.name()), (response, topic) -> {
                    var result = new DeleteRecordsTopicResult().setName(topic.name());
                    topic.partitions()
                            .forEach(partition -> result.partitions()
                                    .add(new DeleteRecordsPartitionResult()
                                            .setPartitionIndex(partition.partitionIndex())
                                            .setLowWatermark(-1)
                                            .setErrorCode(TOPIC_DENIED)));
                    response.topics().add(result);
                });
    }
}
