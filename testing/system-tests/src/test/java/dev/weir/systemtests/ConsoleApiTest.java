package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.ThreadMXBean;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.GroupAdmin;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.plan.GroupMove;
import dev.weir.admin.plan.IdleGroup;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.admin.records.RecordBrowser;
import dev.weir.admin.records.RecordExcerpt;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.ProduceRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleApiTest extends ConsoleContract {
    private Weir weir;

    @BeforeAll
    void start() {
        weir = Weir.builder().http("127.0.0.1:0").set("shards", "1").start();
        clients = new Clients(weir.bootstrapServers());
        console = new ConsoleClient(weir.httpUrl());
    }

    @AfterAll
    void stop() {
        weir.close();
    }

    @Test
    void aStreamsGroupShowsWithItsThreadsAndInTheMetrics(@TempDir Path state) throws Exception {
        try (var application = new CountingApplication(clients, "tally", state)) {
            application.start("only", Map.of());
            application.count(100);

            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(Scrape.of(weir.httpUrl()).values("weir_group_lag", "group=tally"))
                            .hasSize(8)
                            .containsOnly(0.0));
            JsonNode group = console.get("group?name=tally");
            assertThat(group.get("type").asText()).isEqualTo("streams");
            assertThat(group.at("/members/0/assigned").toString())
                    .isEqualTo("{\"tally\":4,\"tally-digits-repartition\":4}");
        }
    }

    @Test
    void aPlanDoesNotReachATopicThatWasCreatedAgain() throws Exception {
        Topics.write(clients, clients.createTopic("twice", 1, Map.of()).get(0), "none", List.of("old"));
        JsonNode plan = console.post("plan-delete", Map.of("topic", "twice", "before", "end"));
        try (Admin admin = clients.admin()) {
            admin.deleteTopics(List.of("twice")).all().get();
        }
        Topics.write(clients, clients.createTopic("twice", 1, Map.of()).get(0), "none", List.of("new"));
        assertThat(console.refusal("confirm", Map.of("plan", plan.get("plan")))).startsWith("409");
    }

    @Test
    void aBatchThatExpandsTo200MegabytesIsReadInLittleMemory() throws Exception {
        clients.createTopic("dense", 1, Map.of());
        ByteBuffer zeros = ByteBuffer.allocate(100_000_000);
        var batch = MemoryRecords.builder(
                ByteBuffer.allocate(1 << 20), Compression.zstd().build(), TimestampType.CREATE_TIME, 0);
        batch.append(System.currentTimeMillis(), null, zeros.duplicate());
        batch.append(System.currentTimeMillis(), zeros.duplicate(), null);
        batch.append(System.currentTimeMillis(), null, "last".getBytes(UTF_8));
        var request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName("dense")
                        .setPartitionData(
                                List.of(new ProduceRequestData.PartitionProduceData().setRecords(batch.build()))));
        new Wire(weir.bootstrapServers()).exchange(new ProduceRequest(request, (short) 12));

        long before = bytesAllocatedByTheConsole();
        JsonNode records = console.get("records?topic=dense").get("records");

        assertThat(bytesAllocatedByTheConsole() - before).isBetween(1L, 50_000_000L);
        assertThat(records.findValuesAsText("bytes")).containsExactly("100000000", "100000000", "4");
        assertThat(records.findValuesAsText("cut")).containsExactly("true", "true", "false");
        assertThat(records.at("/2/value/text").asText()).isEqualTo("last");
    }

    @Test
    void aReadGoesOnWhenItsLeaderHasMovedAndItsStartIsDeleted() throws Exception {
        TopicPartition partition = clients.createTopic("moving", 1, Map.of()).get(0);
        Topics.write(clients, partition, "none", Topics.numbers(0, 5));
        new Wire(weir.bootstrapServers()).deleteRecords(partition, 3);
        var gone = new Node(99, Ports.LOOPBACK, Ports.free());
        var stale = new TopicDescription(
                "moving", false, List.of(new TopicPartitionInfo(0, gone, List.of(gone), List.of(gone))));

        try (var cluster = new ClusterSession(Map.of("bootstrap.servers", weir.bootstrapServers()))) {
            for (TopicDescription topic : List.of(stale, new TopicAdmin(cluster).describe("moving"))) {
                try (var browser = new RecordBrowser(cluster, topic, 10, 1000)) {
                    assertThat(browser.after(List.of(new PartitionOffsets(partition, 0, 5)), Map.of(partition, 0L))
                                    .records())
                            .extracting(RecordExcerpt::offset)
                            .containsExactly(3L, 4L);
                }
            }
        }
    }

    private static long bytesAllocatedByTheConsole() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("weir-console"))
                .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.getId()))
                .sum();
    }

    @Test
    void noAnswerGrowsWithTenThousandPartitions() throws Exception {
        List<TopicPartition> partitions = clients.createTopic("wide", 10_000, Map.of());
        try (Admin admin = clients.admin()) {
            admin.alterConsumerGroupOffsets(
                            "wide",
                            partitions.stream()
                                    .collect(Collectors.toMap(each -> each, each -> new OffsetAndMetadata(0))))
                    .all()
                    .get();
        }
        for (String path :
                List.of("groups", "group?name=wide", "topics", "topic?name=wide", "records?topic=wide", "cluster")) {
            assertThat(console.get(path).toString().length()).as(path).isLessThan(50_000);
        }
        assertThat(console.get("group?name=wide&sort=name&skip=9999")
                        .get("partitions")
                        .findValuesAsText("partition"))
                .containsExactly("9999");
    }

    @Test
    void aGroupIsNotMovedToRecordsThatHaveBeenDeletedSinceThePlan() throws Exception {
        TopicPartition partition = clients.createTopic("shrinking", 1, Map.of()).get(0);
        Topics.write(clients, partition, "none", Topics.numbers(0, 5));
        try (var cluster = new ClusterSession(clients.config(Map.of()))) {
            var group = IdleGroup.of(cluster, "newcomer", AclOperation.READ);
            var move = GroupMove.plan(cluster, group, List.of("shrinking"), PartitionList.ALL, LogPlace.Edge.START);
            new Wire(weir.bootstrapServers()).deleteRecords(partition, 3);

            assertThatThrownBy(() -> move.apply(cluster)).hasMessageContaining("have been deleted since the plan");
            assertThat(new GroupAdmin(cluster).commits("newcomer", GroupType.CLASSIC))
                    .isEmpty();
        }
    }
}
