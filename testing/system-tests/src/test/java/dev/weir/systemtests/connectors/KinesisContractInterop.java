package dev.weir.systemtests.connectors;

import dev.weir.harness.KinesisServers;
import dev.weir.harness.S3Server;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.StreamStatus;
import software.amazon.awssdk.services.s3.S3Client;

/** Without the cases that need a restart, since kinesis-local keeps nothing through one. */
class AwsOutputsInterop {
    private static final String ACCESS =
            "region: us-east-1, credentials: {id: %s, secret: %s}".formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);

    private static S3Server seaweed;
    private static KinesisServers kinesisLocal;
    private static KinesisClient kinesis;

    @BeforeAll
    static void startServers(@TempDir Path directory) throws Exception {
        seaweed = S3Server.start(directory);
        kinesisLocal = KinesisServers.start(directory);
        seaweed.createBucket("samples");
        kinesis = KinesisClient.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(URI.create(kinesisLocal.kinesisEndpoint()))
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)))
                .build();
    }

    @AfterAll
    static void stopServers() {
        kinesis.close();
        kinesisLocal.close();
        seaweed.close();
    }

    @Nested
    class S3Out extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SET;
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected String output() {
            return "aws_s3: {bucket: samples, path: '%s/${! this.n }', endpoint: '%s', force_path_style_urls: true, max_in_flight: 8, timeout: 1m, %s}"
                    .formatted(name, seaweed.endpoint(), ACCESS);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("this.n", "if this.bad { throw(\"bad\") } else { this.n }"));
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(output().replace(S3Server.SECRET_KEY, WRONG_SECRET));
        }

        @Override
        protected List<Integer> read() {
            try (S3Client s3 = seaweed.client()) {
                return s3.listObjectsV2(list -> list.bucket("samples").prefix(name + "/")).contents().stream()
                        .map(object -> Sample.numberIn(
                                s3.getObjectAsBytes(get -> get.bucket("samples").key(object.key()))
                                        .asByteArray()))
                        .toList();
            }
        }
    }

    @Nested
    class KinesisOut extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected void create() {
            patiently()
                    .ignoreExceptions()
                    .until(() -> kinesis.createStream(
                                    create -> create.streamName(name).shardCount(1))
                            != null);
            patiently()
                    .ignoreExceptions()
                    .until(() -> kinesis.describeStreamSummary(describe -> describe.streamName(name))
                                    .streamDescriptionSummary()
                                    .streamStatus()
                            == StreamStatus.ACTIVE);
        }

        @Override
        protected String output() {
            return "aws_kinesis: {stream: %s, endpoint: '%s', partition_key: '${! this.key }', %s}"
                    .formatted(name, kinesisLocal.kinesisEndpoint(), ACCESS);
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
