package dev.weir.systemtests;

import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.requests.CreateAclsRequest;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Ways to make a node store more, each in its most costly form. The node has the topics {@code narrow} and {@code wide}. */
enum StoredState {
    TOPICS {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            var request = new CreateTopicsRequestData();
            for (int i = 0; i < 100; i++) {
                var topic = new CreateTopicsRequestData.CreatableTopic()
                        .setName(number + "-" + i)
                        .setNumPartitions(1)
                        .setReplicationFactor((short) 1);
                topic.configs()
                        .add(new CreateTopicsRequestData.CreatableTopicConfig()
                                .setName("retention.bytes")
                                .setValue("" + (1_000_000 + i)));
                request.topics().add(topic);
            }
            return ((CreateTopicsResponseData)
                            connection.exchange(request, (short) 4).data())
                    .topics()
                    .find(number + "-0")
                    .errorCode();
        }
    },
    PARTITIONS_WITH_RECORDS {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            var request = new CreateTopicsRequestData();
            request.topics()
                    .add(new CreateTopicsRequestData.CreatableTopic()
                            .setName("t" + number)
                            .setNumPartitions(200)
                            .setReplicationFactor((short) 1));
            short error = ((CreateTopicsResponseData)
                            connection.exchange(request, (short) 4).data())
                    .topics()
                    .find("t" + number)
                    .errorCode();
            new Floods("t" + number, 200).produce(connection, -1, -1);
            return error;
        }
    },
    ACLS {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            var request = new CreateAclsRequestData();
            for (int i = 0; i < 100; i++) {
                request.creations()
                        .add(CreateAclsRequest.aclCreation(new AclBinding(
                                new ResourcePattern(ResourceType.TOPIC, "t", PatternType.PREFIXED),
                                new AccessControlEntry(
                                        "User:" + number + "-" + i, "*", AclOperation.READ, AclPermissionType.ALLOW))));
            }
            return ((CreateAclsResponseData)
                            connection.exchange(request, (short) 3).data())
                    .results()
                    .get(0)
                    .errorCode();
        }
    },
    GROUPS_WITH_ONE_COMMIT {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            return new Floods("narrow", 1)
                    .commit(connection, "g" + number, 0)
                    .iterator()
                    .next()
                    .code();
        }
    },
    GROUPS_WITH_LONG_NAMES {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            return new Floods("wide", 10)
                    .commit(connection, number + "g".repeat(30_000), 0)
                    .iterator()
                    .next()
                    .code();
        }
    },
    MEMBERS {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            var request = new ConsumerGroupHeartbeatRequestData()
                    .setGroupId("g" + number)
                    .setMemberId("m")
                    .setRebalanceTimeoutMs(60_000)
                    .setSubscribedTopicNames(List.of("wide"))
                    .setTopicPartitions(List.of());
            return ((ConsumerGroupHeartbeatResponseData)
                            connection.exchange(request, (short) 1).data())
                    .errorCode();
        }
    },
    TRANSACTIONAL_IDS {
        @Override
        short add(WireConnection connection, int number) throws IOException {
            var request = new InitProducerIdRequestData()
                    .setTransactionalId("t" + number)
                    .setTransactionTimeoutMs(1000);
            return ((InitProducerIdResponseData)
                            connection.exchange(request, (short) 4).data())
                    .errorCode();
        }
    };

    /** Returns the error code. */
    abstract short add(WireConnection connection, int number) throws IOException;
}
