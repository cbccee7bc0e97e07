package dev.weir.cli.consume;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** Polls and prints until a limit is reached. A group commits a record only after it has been written out. */
final class TopicReader {
    private static final Duration POLL_TIME = Duration.ofMillis(100);

    private final Consumer<byte[], byte[]> consumer;
    private final RecordPrinter printer;
    private final ConsumeLimits limits;
    private final Duration timeout;
    private volatile boolean stopped;
    private boolean assigned;
    private long printed;

    TopicReader(Consumer<byte[], byte[]> consumer, RecordPrinter printer, ConsumeLimits limits, Duration timeout) {
        this.consumer = consumer;
        this.printer = printer;
        this.limits = limits;
        this.timeout = timeout;
    }

    /** Callable from any thread. It does not wake the consumer, which would abandon a commit. */
    void stop() {
        stopped = true;
    }

    void readFrom(Map<TopicPartition, Long> offsets) throws IOException {
        consumer.assign(offsets.keySet());
        offsets.forEach(consumer::seek);
        assigned = true;
        read(false);
    }

    void readInGroup(String topic) throws IOException {
        consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                assigned = true;
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                assigned = false;
            }
        });
        read(true);
    }

    private void read(boolean commits) throws IOException {
        long heardAtNanos = System.nanoTime();
        while (!stopped && printed < limits.count() && !reachedEnd()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_TIME);
            Map<TopicPartition, OffsetAndMetadata> progress = print(records);
            if (!progress.isEmpty()) {
                if (commits) {
                    commit(progress);
                }
                heardAtNanos = System.nanoTime();
            } else if (limits.stopsAtEnd() && System.nanoTime() - heardAtNanos > timeout.toNanos()) {
                // A poll waits for a dead broker in silence; this call fails.
                consumer.endOffsets(limits.ends().keySet());
                heardAtNanos = System.nanoTime();
            }
        }
    }

    /** Returns the first offset not printed, for each partition that moved. */
    private Map<TopicPartition, OffsetAndMetadata> print(ConsumerRecords<byte[], byte[]> records) throws IOException {
        Map<TopicPartition, OffsetAndMetadata> progress = new HashMap<>(records.nextOffsets());
        for (TopicPartition partition : records.partitions()) {
            long end = limits.end(partition);
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (printed == limits.count() || record.offset() >= end) {
                    progress.put(partition, new OffsetAndMetadata(record.offset()));
                    consumer.pause(List.of(partition));
                    break;
                }
                printer.print(record);
                printed++;
            }
        }
        printer.flush();
        return progress;
    }

    private void commit(Map<TopicPartition, OffsetAndMetadata> progress) {
        try {
            consumer.commitSync(progress);
        } catch (RebalanceInProgressException | CommitFailedException e) {
            // The next poll joins again, and whoever gets these partitions repeats the records.
        }
    }

    private boolean reachedEnd() {
        return limits.stopsAtEnd()
                && assigned
                && consumer.assignment().stream()
                        .allMatch(partition -> consumer.position(partition) >= limits.end(partition));
    }
}
