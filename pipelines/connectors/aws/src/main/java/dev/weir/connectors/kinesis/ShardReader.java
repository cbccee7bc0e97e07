package dev.weir.connectors.kinesis;

import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.Json;
import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.SourceRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.kinesis.model.ExpiredIteratorException;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.kinesis.model.Record;

/** Feeds one shard to the pipeline, a page at a time. One fetching thread steps it at once; the rest is for any thread. */
final class ShardReader {
    /** The steps run on {@code fetchers}. */
    record Setting(
            Intake intake,
            Context context,
            ScheduledExecutorService fetchers,
            Supplier<PageSize> pageSizes,
            boolean deaggregates) {}

    /** Kinesis allows five reads a second of each shard. */
    private static final long LEAST_PAUSE_MILLIS = 200;

    private static final long IDLE_PAUSE_MILLIS = 1000;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    /** Completes when nothing more will be written: with true if the shard has ended and all of it is acknowledged. */
    final CompletableFuture<Boolean> drained = new CompletableFuture<>();

    private final Setting setting;
    private final KinesisStream stream;
    private final String shard;
    private final ShardInfo listed;
    private final long startMillis;
    private final Partition<ShardProgress.Position> partition;
    private final ShardProgress progress;
    private final ShardMeter meter;
    private final PageSize pageSize;
    private @Nullable String iterator;
    private long pauseMillis;
    private volatile boolean stopped;
    private volatile @Nullable IOException readFailure;

    ShardReader(Setting setting, KinesisStream stream, ShardInfo listed, ShardLease lease) {
        this.setting = setting;
        this.stream = stream;
        this.shard = listed.id();
        this.listed = listed;
        this.startMillis = requireNonNullElse(lease.startMillis(), 0L);
        this.partition = setting.intake().open(stream.id() + "/" + shard);
        this.progress = new ShardProgress(lease.mark(), setting.deaggregates());
        this.meter = new ShardMeter(setting.context(), stream.id(), shard);
        this.pageSize = setting.pageSizes().get();
    }

    void start() {
        stepIn(0);
    }

    /** Why the last read failed, if it did and another will follow. */
    Optional<IOException> failure() {
        return Optional.ofNullable(readFailure).filter(unused -> !stopped);
    }

    /** The lock keeps reading from moving on between the engine's answer and its use. */
    synchronized ShardLease.Mark checkpoint() {
        return progress.toCommit(partition.checkpoint().join());
    }

    /** May be called again with a shorter deadline. */
    synchronized void revoke(Duration deadline) {
        stopped = true;
        meter.close();
        var unused = partition.revoke(deadline).whenComplete((last, failure) -> drained.complete(false));
    }

    /** Lets what has been read drain, without marking the shard as finished. False if reading had stopped already. */
    synchronized boolean stopReading() {
        if (stopped) {
            return false;
        }
        stopped = true;
        meter.close();
        var unused = partition.finish().whenComplete((last, failure) -> drained.complete(false));
        return true;
    }

    private void stepIn(long millis) {
        if (!stopped) {
            var unused = setting.fetchers().schedule(this::readNextPage, millis, TimeUnit.MILLISECONDS);
        }
    }

    private void readNextPage() {
        if (stopped) {
            return;
        }
        if (!partition.hasRoom()) {
            meter.hold();
            stepIn(LEAST_PAUSE_MILLIS / 2);
            return;
        }
        long startNanos = System.nanoTime();
        try {
            fetch();
            readFailure = null;
        } catch (ExpiredIteratorException e) {
            iterator = null;
        } catch (ProvisionedThroughputExceededException e) {
            backOff(LONGEST_PAUSE_MILLIS);
            meter.hold();
            setting.context().logger().debug("Reading {} of {} is throttled", shard, stream);
        } catch (RuntimeException e) {
            iterator = null;
            if (e instanceof SdkClientException) {
                pageSize.noteTimeout();
            }
            backOff(LONGEST_PAUSE_MILLIS);
            meter.hold();
            readFailure = AwsClients.failure("read " + shard + " of " + stream, e);
        }
        stepIn(Math.max(LEAST_PAUSE_MILLIS, pauseMillis)
                - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }

    private void fetch() {
        String at = iterator != null ? iterator : stream.iterator(shard, progress.lastSequence(), startMillis);
        long askedNanos = System.nanoTime();
        GetRecordsResponse page = stream.records(at, pageSize.records());
        pageSize.noteArrival(
                page.records().size(),
                page.records().stream()
                        .mapToLong(record -> record.data().asByteArrayUnsafe().length)
                        .sum(),
                Duration.ofNanos(System.nanoTime() - askedNanos));
        long behindMillis = requireNonNullElse(page.millisBehindLatest(), 0L);
        meter.read(page.records().size(), behindMillis);
        iterator = page.nextShardIterator();
        boolean isEnd = iterator == null && !page.childShards().isEmpty();
        if (iterator == null && !isEnd) {
            // Taken for the end, this would start the children early, and the rest of the shard would never be read.
            backOff(LONGEST_PAUSE_MILLIS);
            setting.context()
                    .logger()
                    .warn("{} of {} gave neither an iterator nor its children, so it is opened again", shard, stream);
        } else if (page.records().isEmpty() && behindMillis == 0) {
            // An empty page is neither the end nor the tip: records may lie further on.
            backOff(IDLE_PAUSE_MILLIS);
        } else {
            pauseMillis = 0;
        }
        deliver(page.records(), isEnd);
    }

    private void backOff(long longestMillis) {
        pauseMillis = Math.min(longestMillis, Math.max(LEAST_PAUSE_MILLIS, 2 * pauseMillis));
    }

    private synchronized void deliver(List<Record> records, boolean isEnd) {
        if (stopped) {
            return;
        }
        List<SourceRecord<ShardProgress.Position>> fresh = new ArrayList<>(records.size());
        for (Record record : records) {
            var whole =
                    new KplAggregates.Part(record.partitionKey(), record.data().asByteArrayUnsafe(), false);
            List<KplAggregates.Part> parts =
                    setting.deaggregates() ? KplAggregates.open(whole, listed) : List.of(whole);
            for (ShardProgress.Position position : progress.read(record.sequenceNumber(), parts.size())) {
                // A stray part keeps its position, since stored acknowledgements count every part.
                KplAggregates.Part part =
                        parts.get((int) (position.count() - position.origin().first()));
                if (part.stray()) {
                    meter.skipStray();
                } else {
                    fresh.add(progress.mark(recordOf(position, part)));
                }
            }
        }
        if (!records.isEmpty()) {
            partition.send(fresh);
        }
        if (isEnd) {
            stopped = true;
            meter.close();
            var unused = partition
                    .finish()
                    .whenComplete((last, failure) ->
                            drained.complete(failure == null && last.pending().isEmpty()));
        }
    }

    private SourceRecord<ShardProgress.Position> recordOf(ShardProgress.Position position, KplAggregates.Part part) {
        Map<String, Object> metadata = new HashMap<>();
        metadata.put("kinesis_stream", stream.id());
        metadata.put("kinesis_shard", shard);
        metadata.put("kinesis_sequence_number", position.origin().sequence());
        String key = part.partitionKey();
        if (key != null) {
            metadata.put("kinesis_partition_key", key);
        }
        return new SourceRecord<>(
                position, key == null ? null : Json.toBytes(key), List.of(Message.of(part.data(), metadata)));
    }
}
