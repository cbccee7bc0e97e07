package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.consumer.OversizedRecordException;
import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.SourceRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The partitions that a consumer holds: it feeds, pauses, commits and drains them. Owned by the polling thread. */
final class AssignedPartitions implements ConsumerRebalanceListener {

    private static final Duration END_REFRESH = Duration.ofSeconds(5);

    private static final class Held {
        Partition<Long> partition;
        PartitionProgress progress;
        final AtomicLong lag = new AtomicLong();
        final Runnable removeGauge;
        long endOffset;
        long endSeenAtNanos = System.nanoTime();
        boolean paused;

        /** Its next record is too large to read. */
        boolean blocked;

        @Nullable
        OffsetAndMetadata committed;

        Held(Partition<Long> partition, @Nullable OffsetAndMetadata committed, Function<AtomicLong, Runnable> gauge) {
            this.partition = partition;
            this.progress = new PartitionProgress(committed);
            this.committed = committed;
            this.removeGauge = gauge.apply(lag);
        }
    }

    private final Consumer<byte[], byte[]> consumer;
    private final Intake intake;
    private final InputFields.Reading reading;
    private final Context context;
    private final Map<TopicPartition, Held> held = new HashMap<>();
    private final @Nullable TransactionSession transactions;
    private final StartingPoints startingPoints;
    private final FinalCommit finalCommit;
    private int pausedCount;
    private boolean stopping;

    AssignedPartitions(
            Consumer<byte[], byte[]> consumer,
            Intake intake,
            InputFields.Reading reading,
            Context context,
            @Nullable TransactionSession transactions) {
        this.transactions = transactions;
        this.consumer = consumer;
        this.intake = intake;
        this.reading = reading;
        this.context = context;
        this.startingPoints = new StartingPoints(consumer, reading, context);
        this.finalCommit = new FinalCommit(consumer, context);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        if (stopping) {
            consumer.pause(partitions);
            consumer.seekToEnd(consumer.assignment());
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> committed =
                reading.commits() && !partitions.isEmpty() ? consumer.committed(Set.copyOf(partitions)) : Map.of();
        String gauge = reading.dialect() == KafkaDialect.REDPANDA ? "redpanda_lag" : "kafka_lag";
        for (TopicPartition id : partitions) {

            held.put(id, new Held(open(id), committed.get(id), lag -> context.gauge(gauge, labelsOf(id), lag::get)));
        }
        moved(startingPoints.seek(partitions, committed));
        // The poll that assigns them goes on to fetch, also for a pipeline that is paused.
        pauseThoseWithoutRoom();
    }

    static Map<String, String> labelsOf(TopicPartition id) {
        return Map.of("topic", id.topic(), "partition", Integer.toString(id.partition()));
    }

    /** The group hands the partitions to their next owner only when this returns. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        finalCommit.commitNow(release(partitions, reading.drainTime()));
    }

    /** Another member may be reading them already, so nothing more is written and nothing is committed. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        IOException cause = new IOException("the member has lost its partitions");
        finalCommit.giveUp(cause);
        if (transactions != null) {
            transactions.fail(cause);
        }
        drain(partitions, Duration.ZERO);
    }

    /** Drains every partition, and commits. */
    void stop(Duration deadline) {
        Map<TopicPartition, OffsetAndMetadata> offsets = release(partitions(), deadline);
        stopping = true;
        finalCommit.commitBeforeLeaving(offsets);
    }

    /** Drains, and returns what is left to commit. */
    private Map<TopicPartition, OffsetAndMetadata> release(Collection<TopicPartition> partitions, Duration deadline) {
        if (transactions != null) {
            commitTransaction(transactions, deadline);
            drain(partitions, Duration.ZERO);
            return Map.of();
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = drain(partitions, deadline);
        return reading.commits() ? offsets : Map.of();
    }

    void poll(Duration wait) {
        try {
            feed(consumer.poll(wait));
        } catch (OffsetOutOfRangeException e) {
            moved(startingPoints.recover(e));
        } catch (OversizedRecordException e) {
            Held stuck = requireNonNull(held.get(e.partition()));
            stuck.blocked = true;
            stuck.partition.blocked(
                    e.getMessage()
                            + ". Its partition waits there. Raise pipeline.max_bytes, of which a record may take half, or move the group past it.");
        }
    }

    private void moved(Map<TopicPartition, Long> starts) {
        starts.forEach((id, offset) -> requireNonNull(held.get(id)).progress.restartAt(offset));
        if (!starts.isEmpty()) {
            commit();
        }
    }

    Set<TopicPartition> partitions() {
        return Set.copyOf(held.keySet());
    }

    boolean anyPaused() {
        return pausedCount > 0;
    }

    boolean allPaused() {
        return anyPaused() && pausedCount == held.size();
    }

    private void feed(ConsumerRecords<byte[], byte[]> records) {
        for (TopicPartition id : records.partitions()) {
            Held target = requireNonNull(held.get(id));
            List<ConsumerRecord<byte[], byte[]>> fetched = records.records(id);
            target.endOffset = fetched.get(fetched.size() - 1).offset()
                    + 1
                    + consumer.currentLag(id).orElse(0);
            target.endSeenAtNanos = System.nanoTime();
            List<SourceRecord<Long>> fresh = new ArrayList<>(fetched.size());
            for (ConsumerRecord<byte[], byte[]> record : fetched) {
                if (target.progress.read(record.offset())) {
                    byte[] value = record.value() == null ? RecordView.TOMBSTONE : record.value();
                    Message message = Message.of(value, new RecordView(record, reading, target.endOffset));
                    if (transactions != null) {
                        message = message.with(TransactionSession.ATTACHMENT, transactions);
                    }
                    fresh.add(target.progress.mark(new SourceRecord<>(
                            record.offset(), record.key(), List.of(message), RecordView.headerBytes(record))));
                }
            }
            target.partition.send(fresh);
        }
        records.nextOffsets()
                .forEach((id, next) -> requireNonNull(held.get(id)).progress.advanceTo(next.offset()));
    }

    /** Whether a partition that is being fetched has just run out of room. */
    boolean needsPausing() {
        return held.values().stream().anyMatch(next -> !next.paused && !next.partition.hasRoom());
    }

    void pauseThoseWithoutRoom() {
        held.forEach((id, next) -> {
            if ((next.partition.hasRoom() && !next.blocked) == next.paused) {
                next.paused = !next.paused;
                pausedCount += next.paused ? 1 : -1;
                if (next.paused) {
                    consumer.pause(List.of(id));
                } else {
                    consumer.resume(List.of(id));
                }
            }
        });
    }

    /** A paused partition fetches nothing, so its lag would seem to stand still just when it grows. */
    private void refreshStaleEnds() {
        long nowNanos = System.nanoTime();
        List<TopicPartition> stale = new ArrayList<>();
        held.forEach((id, next) -> {
            if (next.paused && nowNanos - next.endSeenAtNanos > END_REFRESH.toNanos()) {
                next.endSeenAtNanos = nowNanos;
                stale.add(id);
            }
        });
        try {
            consumer.endOffsets(stale, reading.waitBetweenPolls(Duration.ofSeconds(1)))
                    .forEach((id, end) -> requireNonNull(held.get(id)).endOffset = end);
        } catch (TimeoutException e) {
            context.logger().debug("The end offsets did not come in time");
        }
    }

    void commit() {
        refreshStaleEnds();
        if (transactions == null) {
            commitInBackground();
        } else {
            commitTransaction(
                    transactions,
                    Collections.min(
                            List.of(reading.drainTime(), transactions.timeout().minus(reading.commitPeriod()))));
        }
    }

    /** Throws if a transaction has failed, after stopping all that it had begun. */
    void requireHealthy() throws IOException {
        if (transactions != null && transactions.hasFailed()) {
            drain(partitions(), Duration.ZERO);
            transactions.requireHealthy();
        }
    }

    /**
     * Lets every record that has begun finish, so that the transaction has a contiguous range of each partition with all
     * that was derived from it. What was only read ahead is fetched again.
     */
    private void commitTransaction(TransactionSession open, Duration deadline) {
        Map<TopicPartition, CompletableFuture<Checkpoint<Long>>> answers = new HashMap<>();
        held.forEach((id, next) -> answers.put(id, next.partition.revoke(open.hasFailed() ? Duration.ZERO : deadline)));
        if (answers.values().stream().anyMatch(answer -> answer.join().cutShort())) {
            open.fail(new IOException(
                    "a record was not written to all of its outputs, because it failed or was too slow"));
        }
        held.forEach((id, next) -> {
            if (!next.progress.canCommitExactly(
                    requireNonNull(answers.get(id)).join().pending())) {
                open.fail(new IOException(
                        "a commit cannot name all that was written of " + id + " after a record that failed"));
            }
        });
        Map<TopicPartition, OffsetAndMetadata> changed = offsets(held, Partition::checkpoint);
        if (!changed.isEmpty()) {
            open.commit(changed, consumer.groupMetadata());
        }
        if (!open.hasFailed()) {
            held.forEach((id, next) -> {
                next.committed = changed.getOrDefault(id, next.committed);
                next.partition = open(id);
                next.blocked = false;
                if (!requireNonNull(answers.get(id)).join().pending().isEmpty()) {
                    next.progress = new PartitionProgress(next.committed);
                    consumer.seek(id, requireNonNull(next.committed).offset());
                }
            });
        }
    }

    private Partition<Long> open(TopicPartition id) {
        Partition<Long> partition = intake.open(id.topic() + "/" + id.partition());
        if (transactions != null) {
            partition.joinTransaction(transactions.outcome());
        }
        return partition;
    }

    private void commitInBackground() {
        Map<TopicPartition, OffsetAndMetadata> changed = offsets(held, Partition::checkpoint);
        if (reading.commits() && !changed.isEmpty()) {
            Map<TopicPartition, Held> owners = Map.copyOf(held);
            consumer.commitAsync(changed, (unused, failure) -> {
                if (failure == null) {
                    changed.forEach((id, offset) -> requireNonNull(owners.get(id)).committed = offset);
                } else if (!(failure instanceof RebalanceInProgressException)) {
                    context.logger().warn("A commit failed and will be repeated: {}", context.describe(failure));
                }
            });
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> drain(Collection<TopicPartition> partitions, Duration deadline) {
        Map<TopicPartition, Held> leaving = new HashMap<>();
        for (TopicPartition id : partitions) {
            Held next = held.remove(id);
            if (next != null) {
                pausedCount -= next.paused ? 1 : 0;
                next.removeGauge.run();
                leaving.put(id, next);
            }
        }
        return offsets(leaving, partition -> partition.revoke(deadline));
    }

    /** Those that differ from what is known to be committed. It asks every partition before it waits for any. */
    private static Map<TopicPartition, OffsetAndMetadata> offsets(
            Map<TopicPartition, Held> partitions, Function<Partition<Long>, CompletableFuture<Checkpoint<Long>>> ask) {
        Map<TopicPartition, CompletableFuture<Checkpoint<Long>>> answers = new HashMap<>();
        partitions.forEach((id, next) -> answers.put(id, ask.apply(next.partition)));
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        partitions.forEach((id, next) -> {
            Checkpoint<Long> checkpoint = requireNonNull(answers.get(id)).join();
            next.progress.toCommit(checkpoint.pending(), checkpoint.windows()).ifPresent(offset -> {
                next.lag.set(Math.max(0, next.endOffset - offset.offset()));
                if (!offset.equals(next.committed)) {
                    offsets.put(id, offset);
                }
            });
        });
        return offsets;
    }
}
