package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * What each admin API costs a node that has this many topics, groups, transactional ids, ACLs, users and quotas. A call about all of
 * them is measured for each one, and a call about one as a whole, so both stay level while cost follows the job.
 */
public record AdminCost(int size) implements NodeWorkload {
    private static final int ITEMS_IN_ALL_ROUNDS = 60_000;
    private static final int READS = 3;
    private static final int SINGLE_CALLS = 100;
    private static final String ONE = "one-more";

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        try (Admin admin = broker.clients().admin();
                var wire = new WireConnection(broker.bootstrapServers())) {
            var calls = new Calls(
                    admin,
                    wire,
                    new ShardTime(broker),
                    IntStream.range(0, size).mapToObj(i -> "topic-" + i).toList());
            for (int round = 0; round < Math.max(2, ITEMS_IN_ALL_ROUNDS / size); round++) {
                calls.topicsAndGroups();
                calls.acls();
                calls.usersAndQuotas();
            }
            calls.transactions();
            return calls.time().readings();
        }
    }

    private interface Request {
        Future<?> send(List<String> names);
    }

    private record Calls(Admin admin, WireConnection wire, ShardTime time, List<String> names) {
        void topicsAndGroups() throws IOException, InterruptedException, ExecutionException {
            Request create = some -> admin.createTopics(each(some, name -> new NewTopic(name, 1, (short) 1)))
                    .all();
            Request delete = some -> admin.deleteTopics(some).all();
            change("CreateTopics", create);
            addAndRemoveOne("CreateTopics and DeleteTopics", create, delete);
            read("Metadata", some -> admin.listTopics().names());
            read("DescribeTopicPartitions", some -> admin.describeTopics(some).allTopicNames());
            time.measure("DescribeTopicPartitions without names, each", names.size(), this::pageThroughTopics);
            read(
                    "DescribeConfigs",
                    some -> admin.describeConfigs(each(some, Calls::topic)).all());
            read("ListConfigResources", some -> admin.listConfigResources().all());
            read("DescribeLogDirs", some -> admin.describeLogDirs(List.of(1)).allDescriptions());
            read(
                    "ListOffsets",
                    some -> admin.listOffsets(byPartition(some, OffsetSpec.latest()))
                            .all());
            read(
                    "DescribeProducers",
                    some -> admin.describeProducers(each(some, Calls::partition))
                            .all());
            read(
                    "DeleteRecords",
                    some -> admin.deleteRecords(byPartition(some, RecordsToDelete.beforeOffset(0)))
                            .all());
            read(
                    "ElectLeaders",
                    some -> admin.electLeaders(ElectionType.PREFERRED, new HashSet<>(each(some, Calls::partition)))
                            .partitions());
            read(
                    "AlterPartitionReassignments",
                    some -> admin.alterPartitionReassignments(
                                    byPartition(some, Optional.of(new NewPartitionReassignment(List.of(1)))))
                            .all());
            var keepADay =
                    List.of(new AlterConfigOp(new ConfigEntry("retention.ms", "86400000"), AlterConfigOp.OpType.SET));
            change(
                    "IncrementalAlterConfigs",
                    some -> admin.incrementalAlterConfigs(
                                    some.stream().collect(Collectors.toMap(Calls::topic, name -> keepADay)))
                            .all());
            change(
                    "CreatePartitions",
                    some -> admin.createPartitions(some.stream()
                                    .collect(Collectors.toMap(name -> name, name -> NewPartitions.increaseTo(2))))
                            .all());
            groups();
            change("DeleteTopics", delete);
        }

        private void pageThroughTopics() throws IOException {
            var request = new DescribeTopicPartitionsRequestData().setResponsePartitionLimit(200);
            while (true) {
                var next = ((DescribeTopicPartitionsResponseData)
                                wire.exchange(request, (short) 0).data())
                        .nextCursor();
                if (next == null) {
                    return;
                }
                request.setCursor(new DescribeTopicPartitionsRequestData.Cursor().setTopicName(next.topicName()));
            }
        }

        private void groups() throws IOException, InterruptedException, ExecutionException {
            change(
                    "OffsetCommit",
                    some -> admin.alterConsumerGroupOffsets(ONE, byPartition(some, new OffsetAndMetadata(0)))
                            .all());
            change(
                    "OffsetDelete",
                    some -> admin.deleteConsumerGroupOffsets(ONE, new HashSet<>(each(some, Calls::partition)))
                            .all());
            for (String name : names) {
                var request = new OffsetCommitRequestData().setGroupId(name);
                request.topics()
                        .add(new OffsetCommitRequestData.OffsetCommitRequestTopic()
                                .setName(name)
                                .setPartitions(List.of(new OffsetCommitRequestData.OffsetCommitRequestPartition())));
                wire.exchange(request, (short) 8);
            }
            read("ListGroups", some -> admin.listGroups().all());
            read(
                    "ConsumerGroupDescribe and DescribeGroups",
                    some -> admin.describeConsumerGroups(some).all());
            read(
                    "OffsetFetch",
                    some -> admin.listConsumerGroupOffsets(some.stream()
                                    .collect(
                                            Collectors.toMap(name -> name, name -> new ListConsumerGroupOffsetsSpec())))
                            .all());
            change("DeleteGroups", some -> admin.deleteConsumerGroups(some).all());
        }

        void acls() throws IOException, InterruptedException, ExecutionException {
            Request create = some -> admin.createAcls(each(some, Calls::acl)).all();
            Request delete = some ->
                    admin.deleteAcls(each(some, name -> acl(name).toFilter())).all();
            change("CreateAcls", create);
            addAndRemoveOne("CreateAcls and DeleteAcls", create, delete);
            read(
                    "DescribeAcls",
                    some -> admin.describeAcls(AclBindingFilter.ANY).values());
            time.measure(
                    "DeleteAcls, each",
                    names.size(),
                    () -> admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get());
        }

        void usersAndQuotas() throws IOException, InterruptedException, ExecutionException {
            Request limit = some -> admin.alterClientQuotas(each(some, name -> quota(name, 1e6)))
                    .all();
            Request unlimit = some -> admin.alterClientQuotas(each(some, name -> quota(name, null)))
                    .all();
            Request delete = some -> admin.alterUserScramCredentials(
                            each(some, name -> new UserScramCredentialDeletion(name, ScramMechanism.SCRAM_SHA_256)))
                    .all();
            time.measure("AlterUserScramCredentials, each", names.size(), () -> createUsers(names));
            change("AlterClientQuotas", limit);
            repeat("AlterUserScramCredentials, one user", () -> createUsers(names.subList(0, 1)));
            addAndRemoveOne("AlterClientQuotas", limit, unlimit);
            read(
                    "DescribeUserScramCredentials",
                    some -> admin.describeUserScramCredentials().all());
            read(
                    "DescribeClientQuotas",
                    some -> admin.describeClientQuotas(ClientQuotaFilter.all()).entities());
            unlimit.send(names).get();
            delete.send(names).get();
        }

        /** The admin client would spend milliseconds on each password. */
        private void createUsers(List<String> some) throws IOException {
            wire.exchange(
                    new AlterUserScramCredentialsRequestData()
                            .setUpsertions(each(
                                    some,
                                    name -> new AlterUserScramCredentialsRequestData.ScramCredentialUpsertion()
                                            .setName(name)
                                            .setMechanism(ScramMechanism.SCRAM_SHA_256.type())
                                            .setIterations(4096)
                                            .setSalt(new byte[1])
                                            .setSaltedPassword(new byte[1]))),
                    (short) 0);
        }

        void transactions() throws IOException, InterruptedException, ExecutionException {
            for (String name : names) {
                wire.exchange(
                        new InitProducerIdRequestData().setTransactionalId(name).setTransactionTimeoutMs(1000),
                        (short) 4);
            }
            for (int i = 0; i < ITEMS_IN_ALL_ROUNDS / names.size(); i++) {
                read("ListTransactions", some -> admin.listTransactions().all());
                read(
                        "DescribeTransactions",
                        some -> admin.describeTransactions(some).all());
            }
        }

        private void read(String api, Request request) throws IOException, InterruptedException, ExecutionException {
            for (int i = 0; i < READS; i++) {
                time.measure(
                        api + ", each", names.size(), () -> request.send(names).get());
            }
        }

        /** In halves, since a request may add 10,000 partitions. */
        private void change(String api, Request request) throws IOException, InterruptedException, ExecutionException {
            time.measure(api + ", each", names.size(), () -> {
                request.send(names.subList(0, names.size() / 2)).get();
                request.send(names.subList(names.size() / 2, names.size())).get();
            });
        }

        private void addAndRemoveOne(String apis, Request add, Request remove)
                throws IOException, InterruptedException, ExecutionException {
            repeat(apis + ", one added and removed", () -> {
                add.send(List.of(ONE)).get();
                remove.send(List.of(ONE)).get();
            });
        }

        /** As often in all at either size, so that both nodes are equally warm. */
        private void repeat(String measure, ShardTime.Call call)
                throws IOException, InterruptedException, ExecutionException {
            for (int run = 0; run < names.size() / 2000; run++) {
                time.measure(measure, SINGLE_CALLS, () -> {
                    for (int i = 0; i < SINGLE_CALLS; i++) {
                        call.run();
                    }
                });
            }
        }

        private static <T> List<T> each(List<String> names, Function<String, T> item) {
            return names.stream().map(item).toList();
        }

        private static <T> Map<TopicPartition, T> byPartition(List<String> topics, T value) {
            return topics.stream().collect(Collectors.toMap(Calls::partition, topic -> value));
        }

        private static TopicPartition partition(String topic) {
            return new TopicPartition(topic, 0);
        }

        private static ConfigResource topic(String name) {
            return new ConfigResource(ConfigResource.Type.TOPIC, name);
        }

        private static AclBinding acl(String topic) {
            return new AclBinding(
                    new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                    new AccessControlEntry("User:ada", "*", AclOperation.READ, AclPermissionType.ALLOW));
        }

        private static ClientQuotaAlteration quota(String user, @Nullable Double rate) {
            return new ClientQuotaAlteration(
                    new ClientQuotaEntity(Map.of(ClientQuotaEntity.USER, user)),
                    List.of(new ClientQuotaAlteration.Op("producer_byte_rate", rate)));
        }
    }
}
