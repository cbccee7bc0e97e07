package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.KinesisServers;
import dev.weir.harness.RestartableServer;
import dev.weir.harness.S3Server;
import dev.weir.harness.SavingKinesis;
import dev.weir.pipeline.Pipeline;
import dev.weir.systemtests.Aws;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.StreamStatus;

/** Without the case of a wrong secret, since kinesis-local checks none. */
class KinesisContractInterop {
    private static final String ACCESS =
            "region: us-east-1, credentials: {id: %s, secret: %s}".formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);

    private static SavingKinesis saving;
    private static KinesisServers servers;
    private static KinesisClient kinesis;

    @BeforeAll
    static void startServers(@TempDir Path directory) throws Exception {
        saving = SavingKinesis.start(directory);
        servers = saving.servers();
        kinesis = Aws.client(KinesisClient.builder(), servers.kinesisEndpoint());
    }

    @AfterAll
    static void stopServers() {
        kinesis.close();
        saving.close();
    }

    private void createStream(String name) {
        ConnectorFixture.patiently()
                .ignoreExceptions()
                .until(() ->
                        kinesis.createStream(create -> create.streamName(name).shardCount(1)) != null);
        ConnectorFixture.patiently()
                .ignoreExceptions()
                .until(() -> kinesis.describeStreamSummary(describe -> describe.streamName(name))
                                .streamDescriptionSummary()
                                .streamStatus()
                        == StreamStatus.ACTIVE);
    }

    @Nested
    class In extends InputContract {
        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(saving);
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected void create() {
            createStream(name);
        }

        @Override
        protected Optional<ToLongFunction<Pipeline>> samplesTaken() {
            return Optional.of(pipeline -> pipeline.count("kinesis_records_read"));
        }

        /** No listing of the shards is due within a test, so only a failed read can tell that the server is gone. */
        @Override
        protected String input() {
            return "aws_kinesis: {streams: [%s], endpoint: '%s', dynamodb: {table: %1$s, create: true, endpoint: '%s'}, commit_period: 200ms, lease_period: 20s, rebalance_period: 1h, %s}"
                    .formatted(name, servers.kinesisEndpoint(), servers.dynamoEndpoint(), ACCESS);
        }

        @Override
        protected void feed(List<Sample> samples) {
            for (int from = 0; from < samples.size(); from += 50) {
                List<PutRecordsRequestEntry> entries =
                        samples.subList(from, Math.min(from + 50, samples.size())).stream()
                                .map(sample -> PutRecordsRequestEntry.builder()
                                        .partitionKey(sample.key())
                                        .data(SdkBytes.fromByteArray(sample.bytes()))
                                        .build())
                                .toList();
                assertThat(kinesis.putRecords(put -> put.streamName(name).records(entries))
                                .records())
                        .allMatch(result -> result.errorCode() == null);
            }
        }
    }

    @Nested
    class Out extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(saving);
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected void create() {
            createStream(name);
        }

        @Override
        protected String output() {
            return "aws_kinesis: {stream: %s, endpoint: '%s', partition_key: '${! this.key }', %s}"
                    .formatted(name, servers.kinesisEndpoint(), ACCESS);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("this.key", "if this.bad { throw(\"bad\") } else { this.key }"));
        }

        @Override
        protected List<Integer> read() {
            String start = kinesis.getShardIterator(get -> get.streamName(name)
                            .shardId("shardId-000000000000")
                            .shardIteratorType(ShardIteratorType.TRIM_HORIZON))
                    .shardIterator();
            return kinesis.getRecords(get -> get.shardIterator(start)).records().stream()
                    .map(record -> Sample.numberIn(record.data().asByteArray()))
                    .toList();
        }
    }
}
