package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs behind Kafka's {@code kafka-*.sh} scripts. */
class KafkaToolsInterop extends SharedBroker {
    @TempDir
    Path directory;

    @Override
    BrokerProcess prepare(Path home) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), home);
    }

    private String run(String tool, String arguments) throws Exception {
        return ApacheKafka.tool(tool)
                .with("--bootstrap-server", broker.bootstrapServers())
                .with(arguments.split(" "))
                .run()
                .orThrow();
    }

    @Test
    void aTopicIsMadeConfiguredFilledReadTrimmedAndDeleted() throws Exception {
        run("TopicCommand", "--create --topic t --partitions 1 --config retention.ms=5000000");
        run("ConfigCommand", "--alter --topic t --add-config segment.ms=7000000 --delete-config retention.ms");
        assertThat(run("ConfigCommand", "--describe --topic t"))
                .contains("segment.ms=7000000")
                .doesNotContain("retention.ms");
        assertThat(run("ProducerPerformance", "--topic t --num-records 5000 --record-size 100 --throughput -1"))
                .contains("5000 records sent");
        assertThat(run("ConsumerPerformance", "--topic t --num-records 5000 --group g"))
                .contains(", 5000, ");

        String groups = "consumer.group.ConsumerGroupCommand";
        run(groups, "--reset-offsets --group g --topic t --to-offset 1200 --execute");
        assertThat(run(groups, "--describe --group g")).containsPattern("g +t +0 +1200 +5000 +3800");
        assertThat(run(groups, "--delete-offsets --group g --topic t")).contains("Successful");

        Path cut = Files.writeString(directory.resolve("cut.json"), """
                {"version": 1, "partitions": [{"topic": "t", "partition": 0, "offset": 42}]}""");
        assertThat(run("DeleteRecordsCommand", "--offset-json-file " + cut)).contains("low_watermark: 42");
        assertThat(run("LogDirsCommand", "--describe --topic-list t"))
                .containsPattern("\"partition\":\"t-0\",\"size\":[1-9]");
        run("TopicCommand", "--alter --topic t --partitions 2");
        assertThat(run("TopicCommand", "--describe --topic t")).containsPattern("Partition: 1\\s+Leader: 1");
        run("TopicCommand", "--delete --topic t");
        assertThat(run("TopicCommand", "--list"))
                .doesNotContainPattern("(?m)^t$")
                .contains("__consumer_offsets");
    }

    @Test
    void theConsoleConsumersFormattersReadCommitsAndMembers() throws Exception {
        TopicPartition partition =
                broker.clients().createTopic("watched", 1, Map.of()).get(0);
        try (var member = broker.clients().consumer(Map.of("group.id", "readers", "client.id", "reader"))) {
            member.subscribe(List.of("watched"));
            await().pollInSameThread().until(() -> {
                member.poll(Duration.ofMillis(10));
                return !member.assignment().isEmpty();
            });
            member.commitSync(Map.of(partition, new OffsetAndMetadata(42, Optional.of(7), "note")));

            String read = "--topic __consumer_offsets --partition 0 --from-beginning --timeout-ms 3000"
                    + " --formatter org.apache.kafka.tools.consumer.";
            assertThat(run("consumer.ConsoleConsumer", read + "OffsetsMessageFormatter"))
                    .contains(
                            "{\"group\":\"readers\",\"topic\":\"watched\",\"partition\":0}",
                            "{\"offset\":42,\"leaderEpoch\":7,\"metadata\":\"note\",\"commitTimestamp\":");
            assertThat(run("consumer.ConsoleConsumer", read + "GroupMetadataMessageFormatter"))
                    .contains("{\"group\":\"readers\"}", "\"protocol\":\"range\"", "\"clientId\":\"reader\"");
        }
    }

    @Test
    void anOpenTransactionIsFoundAndAborted() throws Exception {
        TopicPartition partition =
                broker.clients().createTopic("stuck", 1, Map.of()).get(0);
        try (var open = broker.clients().producer(Map.of("transactional.id", "forgotten"));
                var plain = broker.clients().producer(Map.of());
                var reader = broker.clients().consumer(Map.of("isolation.level", "read_committed"))) {
            open.initTransactions();
            open.beginTransaction();
            open.send(new ProducerRecord<>("stuck", new byte[1])).get();
            plain.send(new ProducerRecord<>("stuck", new byte[1])).get();
            reader.assign(List.of(partition));
            assertThat(reader.endOffsets(List.of(partition))).containsEntry(partition, 0L);
            assertThat(run("TransactionsCommand", "list")).containsPattern("forgotten.*Ongoing");

            run("TransactionsCommand", "abort --topic stuck --partition 0 --start-offset 0");

            var read = await().pollInSameThread()
                    .until(() -> reader.poll(Duration.ofMillis(100)), records -> !records.isEmpty());
            assertThat(read).extracting(ConsumerRecord::offset).containsExactly(1L);
            assertThatThrownBy(open::commitTransaction).isInstanceOf(InvalidTxnStateException.class);
        }
    }

    @Test
    void aShareGroupReadsAndIsDescribedMovedAndDeleted() throws Exception {
        Topics.write(
                broker.clients(),
                broker.clients().createTopic("jobs", 1, Map.of()).get(0),
                "none",
                Topics.numbers(0, 10));
        run("ConfigCommand", "--alter --group workers --add-config share.auto.offset.reset=earliest");
        assertThat(run("consumer.ConsoleShareConsumer", "--topic jobs --group workers --max-messages 10")
                        .lines())
                .isEqualTo(Topics.numbers(0, 10));
        String groups = "consumer.group.ShareGroupCommand";
        assertThat(run("GroupsCommand", "--list")).containsPattern("workers +Share +share");
        run(groups, "--reset-offsets --group workers --topic jobs --to-earliest --execute");
        assertThat(run(groups, "--describe --group workers")).containsPattern("workers +jobs +0 +0 +10");
        assertThat(run(groups, "--delete-offsets --group workers --topic jobs")).contains("Successful");
        assertThat(run(groups, "--delete --group workers")).contains("successful");
        run("TopicCommand", "--delete --topic jobs");
    }

    @Test
    void aStreamsGroupIsDescribedResetAndDeletedWithItsInternalTopics() throws Exception {
        String groups = "streams.StreamsGroupCommand";
        var application = new CountingApplication(broker.clients(), "tally", directory);
        try (application) {
            application.start("only", Map.of());
            application.count(100);
            assertThat(run("GroupsCommand", "--list")).containsPattern("tally +Streams +streams");
            assertThat(run(groups, "--list --state")).containsPattern("tally +Stable");
            assertThat(run(groups, "--describe --group tally --members")).contains("ACTIVE: 0:[0,1,2,3]; 1:[0,1,2,3];");
            assertThat(run(groups, "--describe --group tally --offsets")).containsPattern("tally +tally +3 +0");
        }
        run(groups, "--reset-offsets --group tally --input-topic tally --to-offset 5 --execute");
        assertThat(new CliFixture(broker).out("group describe tally")).containsPattern("tally +3 +5 +25 +20");
        assertThat(run(groups, "--delete-offsets --group tally --input-topic tally"))
                .contains("Successful");
        assertThat(run(groups, "--delete --group tally --delete-all-internal-topics"))
                .contains("successful");
        assertThat(run("TopicCommand", "--list").lines().filter(name -> name.startsWith("tally")))
                .containsOnly("tally", "tally.totals");
        run("TopicCommand", "--delete --topic tally.*");
    }

    @Test
    void theClusterIsDescribed() throws Exception {
        assertThat(run("FeatureCommand", "describe")).containsPattern("metadata.version.*4.0-IV3");
        assertThat(run("MetadataQuorumCommand", "describe --status")).containsPattern("LeaderId: +1");
        assertThat(run("ConfigCommand", "--describe --broker 1 --all")).contains("num.partitions=1 ");
        String everyBroker = "--entity-type brokers --entity-default ";
        run("ConfigCommand", everyBroker + "--alter --add-config log.retention.ms=86400000");
        assertThat(run("ConfigCommand", everyBroker + "--describe")).contains("log.retention.ms=86400000 ");
        run("ConfigCommand", everyBroker + "--alter --delete-config log.retention.ms");
        assertThat(run("ConfigCommand", "--describe --broker 1 --all")).contains("log_retention_ms=604800000 ");
        String loggers = "--entity-type broker-loggers --entity-name 1 ";
        run("ConfigCommand", loggers + "--alter --add-config dev.weir.cluster=DEBUG");
        assertThat(run("ConfigCommand", loggers + "--describe")).contains("dev.weir.cluster=DEBUG ", "root=INFO ");
    }
}
