package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.KinesisServers;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.StreamStatus;

/** A stream, and the table of the same name. */
final class KinesisFeed implements Feed, AutoCloseable {
    private static final String ACCESS = "region: us-east-1, credentials: {id: weir, secret: weir-test-secret}";

    final KinesisServers servers;
    final KinesisClient kinesis;
    final DynamoDbClient dynamo;
    /** By stream, what was written to it. */
    final Map<String, List<PutRecordsResultEntry>> written = new HashMap<>();

    KinesisFeed(Path directory) throws Exception {
        servers = KinesisServers.start(directory);
        kinesis = Aws.client(KinesisClient.builder(), servers.kinesisEndpoint());
        dynamo = Aws.client(DynamoDbClient.builder(), servers.dynamoEndpoint());
    }

    @Override
    public void create(String name, int partitions) {
        await().ignoreExceptions()
                .until(() ->
                        kinesis.createStream(request -> request.streamName(name).shardCount(partitions)) != null);
        written.put(name, new ArrayList<>());
        awaitActive(name);
    }

    void awaitActive(String name) {
        await().ignoreExceptions()
                .until(() -> kinesis.describeStreamSummary(request -> request.streamName(name))
                                .streamDescriptionSummary()
                                .streamStatus()
                        == StreamStatus.ACTIVE);
    }

    List<Shard> openShards(String name) {
        return kinesis.listShards(request -> request.streamName(name)).shards().stream()
                .filter(shard -> shard.sequenceNumberRange().endingSequenceNumber() == null)
                .sorted(Comparator.comparing(
                        shard -> new BigInteger(shard.hashKeyRange().startingHashKey())))
                .toList();
    }

    @Override
    public void write(String name, int keys, int from, int to) {
        List<Shard> shards = openShards(name);
        for (int start = from; start < to; start += 500) {
            List<PutRecordsRequestEntry> entries = IntStream.range(start, Math.min(to, start + 500))
                    .mapToObj(n -> PutRecordsRequestEntry.builder()
                            .partitionKey("" + n % keys)
                            .explicitHashKey(
                                    shards.get(n % shards.size()).hashKeyRange().startingHashKey())
                            .data(SdkBytes.fromUtf8String("" + n))
                            .build())
                    .toList();
            PutRecordsResponse response =
                    kinesis.putRecords(request -> request.streamName(name).records(entries));
            assertThat(response.records()).allMatch(result -> result.errorCode() == null);
            written.get(name).addAll(response.records());
        }
    }

    @Override
    public String input(String name, String settings) {
        return input(
                name,
                servers.kinesisEndpoint(),
                settings.contains("rebalance_period") ? settings : settings + ", rebalance_period: 500ms");
    }

    String input(String name, String endpoint, String settings) {
        return "aws_kinesis: {streams: [%s], endpoint: '%s', %s, commit_period: 200ms, dynamodb: {table: %1$s, create: true, endpoint: '%s'}%s}"
                .formatted(name, endpoint, ACCESS, servers.dynamoEndpoint(), settings);
    }

    String output(String name, String endpoint) {
        return "aws_kinesis: {stream: %s, endpoint: '%s', %s, partition_key: '${! this %% 12 }'}"
                .formatted(name, endpoint, ACCESS);
    }

    List<Map<String, AttributeValue>> rows(String name) {
        return dynamo.listTables().tableNames().contains(name)
                ? dynamo.scan(request -> request.tableName(name)).items()
                : List.of();
    }

    @Override
    public long committed(String name) {
        Map<String, BigInteger> marks = rows(name).stream()
                .filter(row -> row.containsKey("SequenceNumber"))
                .collect(Collectors.toMap(
                        row -> row.get("ShardID").s(),
                        row -> new BigInteger(row.get("SequenceNumber").s())));
        return written.get(name).stream()
                .filter(record -> new BigInteger(record.sequenceNumber())
                                .compareTo(marks.getOrDefault(record.shardId(), BigInteger.ZERO))
                        <= 0)
                .count();
    }

    @Override
    public String impatientMembership() {
        return ", lease_period: 2s";
    }

    @Override
    public String quickRestart() {
        return ", lease_period: 3s";
    }

    /** The time that kinesis-local takes to store a record grows with its shard. */
    @Override
    public int many() {
        return 3000;
    }

    @Override
    public String budgetThatPauses() {
        return ", max_bytes: 128KiB";
    }

    @Override
    public Map<String, Object> metadataOfFourthInTen() {
        return Map.of("kinesis_partition_key", "3", "kinesis_shard", "shardId-000000000000");
    }

    @Override
    public void close() {
        kinesis.close();
        dynamo.close();
        servers.close();
    }
}
