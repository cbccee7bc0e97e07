package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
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
        assertThat(run("TopicCommand", "--list")).isBlank();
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
