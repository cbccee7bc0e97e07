package dev.weir.broker.offsets;

import dev.weir.broker.route.Route;
import dev.weir.broker.route.Scatter;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.loop.Background;
import dev.weir.log.partition.Lookups;
import dev.weir.log.partition.Partition;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's part of a ListOffsets request. */
record OffsetQuery(
        Route.To route,
        ListOffsetsPartition asked,
        IsolationLevel isolation,
        short version,
        ListOffsetsPartitionResponse answer,
        Executor readers)
        implements Scatter.Part {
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
        Partition log = route.log();
        if (timestamp == LATEST || timestamp == EARLIEST || timestamp == EARLIEST_LOCAL) {
            long offset = timestamp == LATEST ? log.endOffsetFor(isolation) : log.startOffset();
            found(new TimedOffset(offset, -1, log.epochAt(offset, route.lane().leaderEpoch())));
        } else if ((timestamp >= 0 || timestamp == MAX_TIMESTAMP) && log.startOffset() < log.endOffset()) {
            search(log, timestamp >= 0 ? Lookups.firstAtOrAfter(log, timestamp) : Lookups.newest(log), done);
            return;
        }
        done.run();
    }

    /** A delete or a compaction during the search may take its result or its files away, and then the search starts again. */
    private void search(Partition log, Callable<Optional<TimedOffset>> lookup, Runnable done) {
        long startOffset = log.startOffset();
        int generation = log.compaction().generation();
        Consumer<Optional<TimedOffset>> succeeded = result -> {
            if (result.isPresent() && result.get().offset() < log.startOffset()) {
                run(done);
            } else {
                result.filter(record -> record.offset() < log.endOffsetFor(isolation))
                        .ifPresent(this::found);
                done.run();
            }
        };
        Consumer<Throwable> failed = failure -> {
            if (log.startOffset() != startOffset || log.compaction().generation() != generation) {
                run(done);
            } else {
                LOG.error("Cannot search {}-{} by time", route.topic().name(), asked.partitionIndex(), failure);
                answer.setErrorCode(Errors.KAFKA_STORAGE_ERROR.code());
                done.run();
            }
        };
        new Background(readers, route.lane().loop()).call(lookup, succeeded, failed);
    }

    private void found(TimedOffset record) {
        answer.setOffset(record.offset()).setTimestamp(record.timestamp());
        if (version >= FIRST_VERSION_WITH_EPOCH) {
            answer.setLeaderEpoch(record.leaderEpoch());
        }
    }
}
