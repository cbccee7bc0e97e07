package dev.weir.bench.bare;

import dev.weir.harness.Ports;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** Just enough of the protocol for the stock producer, with idempotence on. */
record BareResponses(int port, int partitions) {
    private static final int NODE_ID = 1;
    private static final List<ApiKeys> APIS =
            List.of(ApiKeys.API_VERSIONS, ApiKeys.METADATA, ApiKeys.INIT_PRODUCER_ID, ApiKeys.PRODUCE);

    ApiMessage to(RequestHeader header, ByteBuffer body) {
        var in = new ByteBufferAccessor(body);
        return switch (header.apiKey()) {
            case API_VERSIONS -> versions();
            case METADATA -> metadata(new MetadataRequestData(in, header.apiVersion()));
            case INIT_PRODUCER_ID -> new InitProducerIdResponseData().setProducerId(1);
            case PRODUCE -> acknowledgement(new ProduceRequestData(in, header.apiVersion()));
            default -> throw new IllegalArgumentException(header.apiKey() + " was not offered");
        };
    }

    private static ApiMessage versions() {
        var response = new ApiVersionsResponseData();
        APIS.forEach(api -> response.apiKeys().add(ApiVersionsResponse.toApiVersion(api)));
        return response;
    }

    private ApiMessage metadata(MetadataRequestData request) {
        var response = new MetadataResponseData();
        response.brokers()
                .add(new MetadataResponseBroker()
                        .setNodeId(NODE_ID)
                        .setHost(Ports.LOOPBACK)
                        .setPort(port));
        List<Integer> replicas = List.of(NODE_ID);
        List<MetadataResponsePartition> all = IntStream.range(0, partitions)
                .mapToObj(index -> new MetadataResponsePartition()
                        .setPartitionIndex(index)
                        .setLeaderId(NODE_ID)
                        .setReplicaNodes(replicas)
                        .setIsrNodes(replicas))
                .toList();
        for (MetadataRequestData.MetadataRequestTopic topic : request.topics()) {
            response.topics()
                    .add(new MetadataResponseTopic()
                            .setName(topic.name())
                            .setTopicId(new Uuid(1, topic.name().hashCode()))
                            .setPartitions(all));
        }
        return response;
    }

    private static ApiMessage acknowledgement(ProduceRequestData request) {
        var response = new ProduceResponseData();
        for (ProduceRequestData.TopicProduceData topic : request.topicData()) {
            response.responses()
                    .add(new ProduceResponseData.TopicProduceResponse()
                            .setName(topic.name())
                            .setTopicId(topic.topicId())
                            .setPartitionResponses(topic.partitionData().stream()
                                    .map(partition -> new ProduceResponseData.PartitionProduceResponse()
                                            .setIndex(partition.index()))
                                    .toList()));
        }
        return response;
    }
}
