package dev.weir.connectors.kinesis;

import dev.weir.connectors.aws.AwsClients;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.ListShardsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;

/** The calls to Kinesis about one stream, which the config gives by name or by ARN. Each may throw {@link SdkException}. */
record KinesisStream(KinesisClient kinesis, String id) {
    List<ShardInfo> shards() throws IOException {
        List<ShardInfo> shards = new ArrayList<>();
        try {
            ListShardsResponse page =
                    kinesis.listShards(request -> request.streamName(name()).streamARN(arn()));
            page.shards().forEach(shard -> shards.add(infoOf(shard)));
            while (page.nextToken() != null) {
                String token = page.nextToken();
                // Kinesis refuses a token that comes with the stream's name or ARN.
                page = kinesis.listShards(request -> request.nextToken(token));
                page.shards().forEach(shard -> shards.add(infoOf(shard)));
            }
        } catch (SdkException e) {
            throw AwsClients.failure("list the shards of " + this, e);
        }
        return shards;
    }

    /** Never at {@code LATEST}, which would skip whatever came while an iterator expired or nothing ran. */
    String iterator(String shard, @Nullable String afterSequence, long startMillis) {
        return kinesis.getShardIterator(request -> {
                    request.streamName(name()).streamARN(arn()).shardId(shard);
                    if (afterSequence != null) {
                        request.shardIteratorType(ShardIteratorType.AFTER_SEQUENCE_NUMBER)
                                .startingSequenceNumber(afterSequence);
                    } else if (startMillis > 0) {
                        request.shardIteratorType(ShardIteratorType.AT_TIMESTAMP)
                                .timestamp(Instant.ofEpochMilli(startMillis));
                    } else {
                        request.shardIteratorType(ShardIteratorType.TRIM_HORIZON);
                    }
                })
                .shardIterator();
    }

    GetRecordsResponse records(String iterator, int limit) {
        return kinesis.getRecords(
                request -> request.streamARN(arn()).shardIterator(iterator).limit(limit));
    }

    PutRecordsResponse put(List<PutRecordsRequestEntry> entries) {
        return kinesis.putRecords(
                request -> request.streamName(name()).streamARN(arn()).records(entries));
    }

    void describe() {
        kinesis.describeStreamSummary(request -> request.streamName(name()).streamARN(arn()));
    }

    @Override
    public String toString() {
        return "the Kinesis stream '" + id + "'";
    }

    private @Nullable String name() {
        return id.startsWith("arn:") ? null : id;
    }

    private @Nullable String arn() {
        return id.startsWith("arn:") ? id : null;
    }

    private static ShardInfo infoOf(Shard shard) {
        return new ShardInfo(
                shard.shardId(),
                Stream.of(shard.parentShardId(), shard.adjacentParentShardId())
                        .filter(Objects::nonNull)
                        .toList(),
                shard.sequenceNumberRange().endingSequenceNumber() != null,
                shard.sequenceNumberRange().startingSequenceNumber(),
                new BigInteger(shard.hashKeyRange().startingHashKey()),
                new BigInteger(shard.hashKeyRange().endingHashKey()));
    }
}
