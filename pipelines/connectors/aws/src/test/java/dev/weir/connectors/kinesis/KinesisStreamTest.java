package dev.weir.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.aws.MockAws;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesis.KinesisClient;

class KinesisStreamTest {
    private static Map<String, Object> shard(String id) {
        return Map.of(
                "ShardId", id,
                "HashKeyRange", Map.of("StartingHashKey", "0", "EndingHashKey", "9"),
                "SequenceNumberRange", Map.of("StartingSequenceNumber", "1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "arn:aws:kinesis:us-east-1:111122223333:stream/events"})
    void theNextPageOfShardsIsAskedForByItsTokenAlone(String stream) throws Exception {
        try (MockAws aws = new MockAws(call -> call.json().containsKey("NextToken")
                        ? Map.of("Shards", List.of(shard("b")))
                        : Map.of("Shards", List.of(shard("a")), "NextToken", "t"));
                KinesisClient kinesis = KinesisClient.builder()
                        .httpClientBuilder(UrlConnectionHttpClient.builder())
                        .endpointOverride(URI.create(aws.endpoint()))
                        .region(Region.US_EAST_1)
                        .credentialsProvider(
                                StaticCredentialsProvider.create(AwsBasicCredentials.create("weir", "secret")))
                        .build()) {
            assertThat(new KinesisStream(kinesis, stream).shards())
                    .extracting(ShardInfo::id)
                    .containsExactly("a", "b");
            assertThat(aws.calls.get(1).json()).isEqualTo(Map.of("NextToken", "t"));
        }
    }
}
