package dev.weir.admin.records;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.PartitionOffsets;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/** Reads ranges of one topic as a {@code read_committed} consumer sees them. All its reads share one deadline. */
final class TopicScan implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long RETRY_MILLIS = 100;

    private final ClusterSession cluster;
    private final int recordBytes;

    private final BufferSupplier buffers = BufferSupplier.create();
    private long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    private TopicDescription topic;
    private @Nullable BatchFetcher fetcher;

    interface Selection {
        /** Each partition's records come in the order of their offsets. */
        void offer(RecordExcerpt record);

        boolean hasEnoughOf(TopicPartition partition);

        /** Says that a batch has ended before this offset. */
        default void passed(long offset) {}
    }

    TopicScan(ClusterSession cluster, TopicDescription topic, int recordBytes) {
        this.cluster = cluster;
        this.topic = topic;
        this.recordBytes = recordBytes;
    }

    /** For a reader that is getting on, and that nobody has to wait for. */
    void renewDeadline() {
        deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    }

    /** Offers each partition's records in order, until its range ends or the selection wants no more of it. */
    void read(Map<TopicPartition, Long> from, Map<TopicPartition, Long> until, Selection selection) {
        Map<TopicPartition, PartitionOffsets> unread = new HashMap<>();
        from.forEach((partition, offset) ->
                unread.put(partition, new PartitionOffsets(partition, offset, requireNonNull(until.get(partition)))));
        while (true) {
            unread.values().removeIf(span -> span.start() >= span.end() || selection.hasEnoughOf(span.partition()));
            if (unread.isEmpty()) {
                return;
            }
            PartitionOffsets any = unread.values().iterator().next();
            requireTime(any);
            if (!readFrom(leaderOf(any.partition()), unread, selection)) {
                catchUpWithChanges(unread);
            }
        }
    }

    /** Moves the starts of the spans that this node leads. Returns false if the cluster is not as it was described. */
    private boolean readFrom(Node leader, Map<TopicPartition, PartitionOffsets> unread, Selection selection) {
        if (leader.isEmpty()) {
            return false;
        }
        Map<TopicPartition, Long> offsets = unread.values().stream()
                .filter(span -> leaderOf(span.partition()).equals(leader))
                .collect(Collectors.toMap(PartitionOffsets::partition, PartitionOffsets::start));
        Map<TopicPartition, FetchResponseData.PartitionData> fetched;
        try {
            fetched = fetcher().fetch(leader, offsets);
        } catch (IOException | RetriableException unreachable) {
            return false;
        }
        boolean asDescribed = true;
        for (var entry : fetched.entrySet()) {
            Errors error = Errors.forCode(entry.getValue().errorCode());
            if (error == Errors.NONE) {
                unread.computeIfPresent(entry.getKey(), (unused, span) -> scan(span, entry.getValue(), selection));
            } else if (error == Errors.OFFSET_OUT_OF_RANGE || error.exception() instanceof RetriableException) {
                asDescribed = false;
            } else {
                throw error.exception();
            }
        }
        return asDescribed;
    }

    /** Returns what is left of the span. */
    private PartitionOffsets scan(PartitionOffsets span, FetchResponseData.PartitionData fetched, Selection selection) {
        var aborted = new AbortedBatches(fetched.abortedTransactions());
        PartitionOffsets rest = span;
        for (RecordBatch batch : FetchResponse.recordsOrFail(fetched).batches()) {
            if (batch.baseOffset() >= span.end() || selection.hasEnoughOf(span.partition())) {
                return span.from(span.end());
            }
            if (!aborted.includes(batch) && !batch.isControlBatch()) {
                offer(span, batch, selection);
            }
            rest = rest.from(batch.nextOffset());
            selection.passed(rest.start());
        }
        return rest;
    }

    private void offer(PartitionOffsets span, RecordBatch batch, Selection selection) {
        if (!(batch instanceof DefaultRecordBatch current)) {
            throw unreadable(span, batch, "it is in the record format of Kafka before 0.11");
        }
        if (!current.isValid()) {
            throw unreadable(span, batch, "its checksum is wrong");
        }
        try (var reader = new BatchReader(span.partition(), current, buffers)) {
            while (reader.hasNext() && !selection.hasEnoughOf(span.partition())) {
                requireTime(span);
                RecordExcerpt record = reader.next(recordBytes);
                if (record.offset() >= span.end()) {
                    return;
                }
                if (record.offset() >= span.start()) {
                    selection.offer(record);
                }
            }
        } catch (IOException | IllegalArgumentException malformed) {
            throw unreadable(span, batch, malformed.toString());
        }
    }

    private static AdminRefusal unreadable(PartitionOffsets span, RecordBatch batch, String reason) {
        return AdminRefusal.Kind.UNREADABLE.because("Cannot read the batch of %s that ends at offset %d: %s"
                .formatted(span.partition(), batch.lastOffset(), reason));
    }

    /** Leaders move, and retention may overtake a read. */
    private void catchUpWithChanges(Map<TopicPartition, PartitionOffsets> unread) {
        ClusterSession.pause(RETRY_MILLIS);
        topic = new TopicAdmin(cluster).describe(topic.name());
        for (PartitionOffsets held :
                PartitionOffsets.of(cluster, List.copyOf(unread.keySet()), IsolationLevel.READ_COMMITTED)) {
            unread.computeIfPresent(held.partition(), (unused, span) -> span.from(held.start()));
        }
    }

    private Node leaderOf(TopicPartition partition) {
        if (partition.partition() >= topic.partitions().size()) {
            throw AdminRefusal.Kind.CONFLICT.because(
                    "Topic '" + topic.name() + "' has just been deleted and created again");
        }
        return requireNonNullElse(topic.partitions().get(partition.partition()).leader(), Node.noNode());
    }

    private void requireTime(PartitionOffsets span) {
        if (System.nanoTime() - deadlineNanos > 0) {
            throw new TimeoutException("reading " + span.partition());
        }
    }

    /** Made late, so that the tail of a quiet topic opens no connection. */
    private BatchFetcher fetcher() {
        if (fetcher == null) {
            fetcher = new BatchFetcher(cluster.config());
        }
        return fetcher;
    }

    @Override
    public void close() {
        if (fetcher != null) {
            fetcher.close();
        }
    }
}
