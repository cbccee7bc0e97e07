package dev.weir.broker.offsets;

import dev.weir.broker.route.DerivedPartition;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TimestampLookups;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's part of a ListOffsets request. */
public record OffsetQuery(
        PartitionRoute.To route,
        ListOffsetsPartition asked,
        IsolationLevel isolation,
        short version,
        ListOffsetsPartitionResponse answer,
        ReadExecutors readers)
        implements LaneScatter.Part {
    private static final Logger LOG = LoggerFactory.getLogger(OffsetQuery.class);
    private static final int FIRST_VERSION_WITH_EPOCH = 4;

    private static final long LATEST = -1;
    private static final long EARLIEST = -2;
    private static final long MAX_TIMESTAMP = -3;
    private static final long EARLIEST_LOCAL = -4;
    private static final long LATEST_TIERED = -5;
    private static final long EARLIEST_PENDING_UPLOAD = -6;

    private static final Map<Long, Integer> FIRST_VERSION_OF = Map.of(
            LATEST, 1, EARLIEST, 1, MAX_TIMESTAMP, 7, EARLIEST_LOCAL, 8, LATEST_TIERED, 9, EARLIEST_PENDING_UPLOAD, 11);

    @Override
    public void run(Runnable done) {
        long timestamp = asked.timestamp();

        boolean understood = timestamp >= 0 || version >= FIRST_VERSION_OF.getOrDefault(timestamp, Integer.MAX_VALUE);

        Errors error = understood ? route.check(asked.currentLeaderEpoch()) : Errors.UNSUPPORTED_VERSION;
        if (error != Errors.NONE) {
            answer.setErrorCode(error.code());
            done.run();
            return;
        }
        DerivedPartition derived = route.derived();
        if (derived != null) {
            find(derived, timestamp).ifPresent(this::setResult);
            done.run();
            return;
        }
        PartitionLog log = route.log();
        if (timestamp < 0 && timestamp != MAX_TIMESTAMP) {
            long offset = boundOf(log, timestamp);
            if (offset >= 0) {
                setResult(new TimedOffset(offset, -1, log.epochAt(offset, route.leaderEpoch())));
            }
        } else if (log.startOffset() < log.endOffset()) {
            search(
                    log,
                    timestamp >= 0 ? TimestampLookups.firstAtOrAfter(log, timestamp) : TimestampLookups.newest(log),
                    done);
            return;
        }
        done.run();
    }

    private Optional<TimedOffset> find(DerivedPartition partition, long timestamp) {
        if (timestamp >= 0 || timestamp == MAX_TIMESTAMP) {
            return timestamp >= 0 ? partition.firstAtOrAfter(timestamp) : partition.newest();
        } else if (timestamp == LATEST_TIERED || timestamp == EARLIEST_PENDING_UPLOAD) {
            return Optional.empty();
        }
        long offset = timestamp == LATEST ? partition.endOffset() : partition.startOffset();
        return Optional.of(new TimedOffset(offset, -1, partition.epochAt(offset, route.leaderEpoch())));
    }

    /** Returns -1 where the partition has no such offset. */
    private long boundOf(PartitionLog log, long timestamp) {
        if (timestamp == LATEST_TIERED) {
            return log.uploadedEndOffset() > log.startOffset() ? log.uploadedEndOffset() - 1 : -1;
        }
        if (timestamp == EARLIEST_PENDING_UPLOAD) {
            return log.uploadedEndOffset() > log.startOffset() ? log.uploadedEndOffset() : -1;
        }
        if (timestamp == EARLIEST_LOCAL) {
            return log.localStartOffset();
        }
        return timestamp == LATEST ? log.endOffsetFor(isolation) : log.startOffset();
    }

    /** A delete, a compaction or an eviction during the search may take its result or its files away, and then the search starts again. */
    private void search(PartitionLog log, TimestampLookups.Search lookup, Runnable done) {
        long startOffset = log.startOffset();
        int fileVersion = log.fileVersion();
        Consumer<Optional<TimedOffset>> succeeded = result -> {
            if (result.isPresent() && result.get().offset() < log.startOffset()) {
                run(done);
            } else {
                result.filter(record -> record.offset() < log.endOffsetFor(isolation))
                        .ifPresent(this::setResult);
                done.run();
            }
        };
        Consumer<Throwable> failed = failure -> {
            if (log.startOffset() != startOffset || log.fileVersion() != fileVersion) {
                run(done);
            } else {
                if (!(failure instanceof StoreUnavailableException)) {
                    LOG.error("Cannot search {}-{} by time", route.topic().name(), asked.partitionIndex(), failure);
                }
                answer.setErrorCode(Errors.KAFKA_STORAGE_ERROR.code());
                done.run();
            }
        };
        new BackgroundExecutor(readers.of(lookup.isRemote()), route.lane().loop()).call(lookup, succeeded, failed);
    }

    private void setResult(TimedOffset record) {
        answer.setOffset(record.offset()).setTimestamp(record.timestamp());
        if (version >= FIRST_VERSION_WITH_EPOCH) {
            answer.setLeaderEpoch(record.leaderEpoch());
        }
    }
}
