package dev.weir.systemtests.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.core.ConditionFactory;

/** A process and its clients. */
final class Node implements AutoCloseable {
    static final String SUPERUSER = "root";
    static final String PASSWORD = "not-a-secret";
    static final long CENTURY_MILLIS = Duration.ofDays(36_500).toMillis();

    final BrokerProcess process;
    final Clients clients;
    final Admin admin;
    private final List<Runnable> afterKill = new ArrayList<>();

    Node(BrokerProcess process) {
        this.process = process;
        clients = process.clients();
        admin = clients.admin();
    }

    /** Starts one on a directory that holds {@code data} and {@code objects}. */
    static Node alone(Path directory, String... settings) throws IOException, InterruptedException {
        Stream<String> own = Stream.of("shards=2", "cloud_storage_url=file://" + directory.resolve("objects"));
        BrokerProcess process = WeirProcess.serve(
                WeirProcess.fromClassPath(), directory, optionsWith(Stream.concat(own, Stream.of(settings))));
        process.start();
        return new Node(process);
    }

    /** Nothing expires, whatever the date, unless one of these settings says so. */
    static String[] optionsWith(Stream<String> settings) {
        Stream<String> always = Stream.of(
                "log_retention_ms=-1",
                "log_retention_check_interval_ms=100",
                "group_offset_retention_ms=" + CENTURY_MILLIS,
                "producer_id_expiration_ms=" + CENTURY_MILLIS,
                "transactional_id_expiration_ms=" + CENTURY_MILLIS);
        return Stream.concat(always, settings)
                .map(setting -> "--set=" + setting)
                .toArray(String[]::new);
    }

    /** For a client whose orderly end would change what is stored. */
    void closeAfterKill(Runnable close) {
        afterKill.add(close);
    }

    /** Those that were given for it. */
    Map<String, String> settingsOf(ConfigResource.Type type, String name) throws Exception {
        var resource = new ConfigResource(type, name);
        return admin.describeConfigs(List.of(resource)).all().get().get(resource).entries().stream()
                .filter(entry -> entry.source().name().startsWith("DYNAMIC"))
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }

    void set(ConfigResource.Type type, String name, String key, String value) throws Exception {
        var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(type, name), List.of(change)))
                .all()
                .get();
    }

    long offset(TopicPartition partition, OffsetSpec spec) throws Exception {
        return admin.listOffsets(Map.of(partition, spec))
                .partitionResult(partition)
                .get()
                .offset();
    }

    /** What a client command prints. */
    JsonNode json(String command) throws IOException {
        var cli = new CliFixture(process.bootstrapServers(), "", false);
        return new ObjectMapper().readTree(cli.out("%s --format json", command));
    }

    /** The row of {@code weir lag}. */
    JsonNode lag(String group, TopicPartition partition) throws IOException {
        return json("lag --group " + group + " --topic " + partition.topic()).required(partition.partition());
    }

    void commit(String group, TopicPartition partition, OffsetAndMetadata offset) throws Exception {
        admin.alterConsumerGroupOffsets(group, Map.of(partition, offset)).all().get();
    }

    Map<TopicPartition, OffsetAndMetadata> commitsOf(String group) throws Exception {
        return admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
    }

    /** All that the partition offers, which must not be held back by an open transaction. */
    List<ConsumerRecord<byte[], byte[]>> read(TopicPartition partition, IsolationLevel isolation) throws Exception {
        long end = offset(partition, OffsetSpec.latest());
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (var consumer =
                clients.consumer(Map.of("isolation.level", isolation.toString(), "fetch.max.wait.ms", 10))) {
            consumer.assign(List.of(partition));
            soon().until(() -> {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                return consumer.position(partition) >= end;
            });
        }
        return records;
    }

    static ConditionFactory soon() {
        return await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5));
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    /** By SIGKILL. */
    @Override
    public void close() {
        process.close();
        admin.close(Duration.ZERO);
        afterKill.forEach(Runnable::run);
    }
}
