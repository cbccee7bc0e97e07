package dev.weir.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.TestBroker;
import dev.weir.broker.testing.VersionedClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeQuorumRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A topic's whole life, with its successes and its errors, at every advertised version. */
class AdminVersionsTest {
    private static TestBroker broker;

    private VersionedClient client;

    @BeforeAll
    static void start(@TempDir Path directory) {
        broker = TestBroker.start(directory, "rack=east");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    static IntStream targets() {
        return IntStream.rangeClosed(0, VersionedClient.highestAdvertised(broker));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aTopicLivesAndIsDeleted(int target) {
        client = new VersionedClient(broker, target);
        String name = "topic-" + target;
        assertThat(List.of(create(name), create(name))).containsExactly(Errors.NONE, Errors.TOPIC_ALREADY_EXISTS);
        assertThat(List.of(grow(name), grow(name))).containsExactly(Errors.NONE, Errors.INVALID_PARTITIONS);
        assertThat(metadata(name).partitions())
                .map(partition -> partition.partitionIndex())
                .containsExactly(0, 1, 2);
        assertThat(config(ConfigResource.Type.TOPIC, name, "segment.ms").configs())
                .map(entry -> entry.value())
                .containsExactly("5");
        assertThat(List.of(delete(name), delete(name))).containsExactly(Errors.NONE, Errors.UNKNOWN_TOPIC_OR_PARTITION);

        assertThat(config(ConfigResource.Type.TOPIC, name, "segment.ms").errorCode())
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        assertThat(metadata("no good").errorCode()).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
        assertThat(metadata(name).partitions()).as("auto-created").hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void theNodeDescribesItselfAndGivesOutProducerIds(int target) {
        client = new VersionedClient(broker, target);
        var cluster = client.call(new DescribeClusterRequestData(), DescribeClusterResponseData.class);
        assertThat(cluster.brokers().find(cluster.controllerId()).port())
                .isEqualTo(broker.broker().advertised().port());
        assertThat(config(ConfigResource.Type.BROKER, Integer.toString(cluster.controllerId()), "broker.rack")
                        .configs())
                .map(entry -> entry.value())
                .containsExactly("east");
        if (client.version(ApiKeys.DESCRIBE_CLUSTER) >= 1) {
            var ofControllers = new DescribeClusterRequestData().setEndpointType(EndpointType.CONTROLLER.id());
            assertThat(client.call(ofControllers, DescribeClusterResponseData.class)
                            .errorCode())
                    .isEqualTo(Errors.MISMATCHED_ENDPOINT_TYPE.code());
        }

        assertThat(initProducer(null).producerId())
                .isNotNegative()
                .isLessThan(initProducer(null).producerId());
        assertThat(initProducer("no timeout").errorCode()).isEqualTo(Errors.INVALID_TRANSACTION_TIMEOUT.code());
        assertThat(initProducer("").errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
    }

    @ParameterizedTest
    @MethodSource("targets")
    void settingsChangeAndToolsAreAnswered(int target) {
        client = new VersionedClient(broker, target);
        String name = "altered-" + target;
        create(name);
        byte topic = ConfigResource.Type.TOPIC.id();
        var whole = new AlterConfigsRequestData();
        whole.resources()
                .add(new AlterConfigsRequestData.AlterConfigsResource()
                        .setResourceType(topic)
                        .setResourceName(name));
        assertThat(client.call(whole, AlterConfigsResponseData.class)
                        .responses()
                        .get(0)
                        .errorCode())
                .isZero();
        assertThat(config(ConfigResource.Type.TOPIC, name, "segment.ms")
                        .configs()
                        .get(0)
                        .value())
                .isEqualTo("604800000");

        var part = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(topic)
                .setResourceName(name);
        part.configs()
                .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                        .setName("segment.ms")
                        .setValue("6"));
        var incremental = new IncrementalAlterConfigsRequestData();
        incremental.resources().add(part);
        client.call(incremental, IncrementalAlterConfigsResponseData.class);
        assertThat(config(ConfigResource.Type.TOPIC, name, "segment.ms")
                        .configs()
                        .get(0)
                        .value())
                .isEqualTo("6");

        assertThat(client.call(new DescribeLogDirsRequestData().setTopics(null), DescribeLogDirsResponseData.class)
                        .results()
                        .get(0)
                        .topics())
                .anyMatch(each -> each.name().equals(name) && each.partitions().size() == 2);
        var quorum = DescribeQuorumRequest.singletonRequest(new TopicPartition("__cluster_metadata", 0));
        assertThat(client.call(quorum, DescribeQuorumResponseData.class)
                        .topics()
                        .get(0)
                        .partitions()
                        .get(0)
                        .highWatermark())
                .isPositive();
        assertThat(client.call(new ListConfigResourcesRequestData(), ListConfigResourcesResponseData.class)
                        .configResources()
                        .isEmpty())
                .isEqualTo(target == 0);
        assertThat(List.of(
                        client.call(
                                        new AlterPartitionReassignmentsRequestData(),
                                        AlterPartitionReassignmentsResponseData.class)
                                .errorCode(),
                        client.call(new ElectLeadersRequestData(), ElectLeadersResponseData.class)
                                .errorCode(),
                        client.call(new UpdateFeaturesRequestData(), UpdateFeaturesResponseData.class)
                                .errorCode(),
                        client.call(new DescribeClientQuotasRequestData(), DescribeClientQuotasResponseData.class)
                                .errorCode()))
                .containsOnly((short) 0);
    }

    private Errors create(String name) {
        var topic = AdminRig.topic(name, 2, 1);
        topic.configs().add(new CreatableTopicConfig().setName("segment.ms").setValue("5"));
        var request = new CreateTopicsRequestData();
        request.topics().add(topic);
        return Errors.forCode(client.call(request, CreateTopicsResponseData.class)
                .topics()
                .find(name)
                .errorCode());
    }

    private Errors grow(String name) {
        var request = new CreatePartitionsRequestData();
        request.topics()
                .add(new CreatePartitionsTopic().setName(name).setCount(3).setAssignments(null));
        return Errors.forCode(client.call(request, CreatePartitionsResponseData.class)
                .results()
                .get(0)
                .errorCode());
    }

    private MetadataResponseTopic metadata(String name) {
        int version = client.version(ApiKeys.METADATA);
        var request = AdminRig.metadataOf(name)
                .setIncludeTopicAuthorizedOperations(version >= 8)
                .setIncludeClusterAuthorizedOperations(version >= 8 && version <= 10);
        return client.call(request, MetadataResponseData.class).topics().find(name);
    }

    private DescribeConfigsResult config(ConfigResource.Type type, String name, String key) {
        var resource = new DescribeConfigsResource()
                .setResourceType(type.id())
                .setResourceName(name)
                .setConfigurationKeys(List.of(key));
        var request = new DescribeConfigsRequestData()
                .setResources(List.of(resource))
                .setIncludeSynonyms(true)
                .setIncludeDocumentation(client.version(ApiKeys.DESCRIBE_CONFIGS) >= 3);
        return client.call(request, DescribeConfigsResponseData.class).results().get(0);
    }

    private Errors delete(String name) {
        var request = client.version(ApiKeys.DELETE_TOPICS) >= 6
                ? new DeleteTopicsRequestData().setTopics(List.of(new DeleteTopicState().setName(name)))
                : new DeleteTopicsRequestData().setTopicNames(List.of(name));
        return Errors.forCode(client.call(request, DeleteTopicsResponseData.class)
                .responses()
                .find(name)
                .errorCode());
    }

    private InitProducerIdResponseData initProducer(String transactionalId) {
        return client.call(
                new InitProducerIdRequestData().setTransactionalId(transactionalId), InitProducerIdResponseData.class);
    }
}
