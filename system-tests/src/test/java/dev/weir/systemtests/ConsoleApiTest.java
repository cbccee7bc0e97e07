package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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
}
