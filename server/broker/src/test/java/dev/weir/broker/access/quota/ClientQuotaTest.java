package dev.weir.broker.access.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientQuotaTest {
    private static final long SECOND = 1_000_000_000;

    /** "-" leaves a part out, and "*" is the default. */
    private static ClientQuotaEntity entity(String user, String clientId) {
        Map<String, String> parts = new HashMap<>();
        Map.of("user", user, "client-id", clientId).forEach((type, name) -> {
            if (!name.equals("-")) {
                parts.put(type, name.equals("*") ? null : name);
            }
        });
        return new ClientQuotaEntity(parts);
    }

    @Test
    void theMostSpecificQuotaBindsAndSaysWhoSharesIt() {
        List<String> strongestFirst = List.of("ada app", "ada *", "ada -", "* app", "* *", "* -", "- app", "- *");
        Map<ClientQuotaEntity, Map<String, Double>> quotas = new HashMap<>();
        for (int rank = strongestFirst.size() - 1; rank >= 0; rank--) {
            String[] parts = strongestFirst.get(rank).split(" ", 2);
            quotas.put(entity(parts[0], parts[1]), Map.of("rate", (double) rank));

            assertThat(ClientQuota.find(quotas, "rate", "ada", "app"))
                    .isEqualTo(new ClientQuota(
                            "rate", parts[0].equals("-") ? null : "ada", parts[1].equals("-") ? null : "app", rank));
        }
        assertThat(ClientQuota.find(quotas, "other", "ada", "app")).isNull();
    }

    @Test
    void aSecondsWorthIsFreeAndIdlenessEarnsNoMore() {
        QuotaBucket allowance = new QuotaBucket(0);

        assertThat(allowance.recordAndGetThrottleMillis(1000, 1000, 3600 * SECOND))
                .isZero();
        assertThat(allowance.recordAndGetThrottleMillis(2000, 1000, 3600 * SECOND))
                .isEqualTo(2000);
        assertThat(allowance.recordAndGetThrottleMillis(0, 1000, 3601 * SECOND)).isEqualTo(1000);
        assertThat(allowance.recordAndGetThrottleMillis(500, 1000, 3603 * SECOND))
                .isZero();
    }

    @Test
    void aShareFetchCountsAgainstTheConsumersQuota(@TempDir Path dataDir) {
        try (TestBroker broker = TestBroker.start(dataDir)) {
            Requests topic = Requests.forNewTopic(broker, "t", 1);
            var rate = new ClientQuotaAlteration.Op("consumer_byte_rate", 100_000.0);
            TestBroker.get(broker.admin()
                    .alterClientQuotas(List.of(new ClientQuotaAlteration(entity("-", "raw"), List.of(rate))))
                    .all());
            TestBroker.get(broker.admin()
                    .alterShareGroupOffsets("queue", Map.of(new TopicPartition("t", 0), 0L))
                    .all());
            RawClient client = broker.connect();
            client.call(topic.produce(0, Batches.of("x".repeat(130_000))), 12, ProduceResponseData.class);

            var fetched = new ShareFetchRequestData.FetchTopic()
                    .setTopicId(TestBroker.get(
                                    broker.admin().describeTopics(List.of("t")).allTopicNames())
                            .get("t")
                            .topicId());
            fetched.partitions().add(new ShareFetchRequestData.FetchPartition());
            var request = new ShareFetchRequestData()
                    .setGroupId("queue")
                    .setMemberId("member")
                    .setMaxRecords(1)
                    .setMinBytes(1)
                    .setMaxWaitMs(10_000);
            request.topics().add(fetched);

            assertThat(client.call(request, 2, ShareFetchResponseData.class).throttleTimeMs())
                    .isBetween(300, 302);
        }
    }

    @Test
    void aClientThatIgnoresItsThrottleIsMadeToWait(@TempDir Path dataDir) {
        try (TestBroker broker = TestBroker.start(dataDir)) {
            Requests topic = Requests.forNewTopic(broker, "t", 1);
            var rates = List.of(
                    new ClientQuotaAlteration.Op("producer_byte_rate", 100_000.0),
                    new ClientQuotaAlteration.Op("consumer_byte_rate", 100_000.0));
            TestBroker.get(broker.admin()
                    .alterClientQuotas(List.of(new ClientQuotaAlteration(entity("-", "raw"), rates)))
                    .all());
            broker.restart();
            RawClient client = broker.connect();

            // The request after each finds the debt paid, which it would not have if it had been served at once.
            assertThat(Stream.of("x".repeat(130_000), "x")
                            .map(value -> client.call(
                                            topic.produce(0, Batches.of(value)), 12, ProduceResponseData.class)
                                    .throttleTimeMs()))
                    .satisfiesExactly(
                            first -> assertThat(first).isBetween(300, 302),
                            next -> assertThat(next).isLessThanOrEqualTo(1));
            assertThat(Stream.of(0, 1)
                            .map(offset -> client.call(
                                            topic.fetch(Requests.at(0, offset)),
                                            Requests.FETCH_VERSION,
                                            FetchResponseData.class)
                                    .throttleTimeMs()))
                    .satisfiesExactly(
                            first -> assertThat(first).isBetween(300, 302),
                            next -> assertThat(next).isLessThanOrEqualTo(1));

            var unenforced = new ClientQuotaAlteration(
                    entity("ada", "-"), List.of(new ClientQuotaAlteration.Op("request_percentage", 1.0)));
            assertThatThrownBy(() -> TestBroker.get(broker.admin()
                            .alterClientQuotas(List.of(unenforced))
                            .all()))
                    .hasMessageContaining("only the quotas");
        }
    }
}
