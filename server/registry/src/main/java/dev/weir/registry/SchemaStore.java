package dev.weir.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.schemas.SchemaLog;
import dev.weir.log.TopicId;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's copy of {@code _schemas}. It catches up only when it is asked, so an unused registry costs nothing. Safe to use from any thread. */
final class SchemaStore {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaStore.class);
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int MAX_RETRY_MILLIS = 40;

    /** What to append, and what to answer once it is stored. */
    record Change<T>(List<SchemaRecord> records, T answer) {}

    private record Copy(@Nullable TopicId topic, RegistryState state) {}

    private final SchemaLog log;
    private final long maxHeapBytes;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile Copy copy = new Copy(null, new RegistryState());
    private long nextOffset;
    private long caughtUpNanos = System.nanoTime();

    SchemaStore(SchemaLog log, long maxHeapBytes) {
        this.log = log;
        this.maxHeapBytes = maxHeapBytes;
    }

    /** What this node has read so far, without waiting for anything. Only a few of its methods are safe to use so. */
    Optional<RegistryState> known() {
        Copy known = copy;
        return log.topic().filter(topic -> topic.id().equals(known.topic())).map(topic -> known.state());
    }

    /** The query sees every change that was answered before this call, on any node. */
    <T> T read(Function<RegistryState, T> query) {
        return change(state -> new Change<>(List.of(), query.apply(state)));
    }

    /** The plan runs again if another node has appended first. */
    <T> T change(Function<RegistryState, Change<T>> plan) {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        try {
            if (!lock.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
                throw RegistryError.TIMED_OUT.because("Earlier requests have not finished");
            }
            try {
                return changeLocked(plan, deadlineNanos);
            } finally {
                lock.unlock();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw RegistryError.STORE_FAILED.because("The node is stopping");
        }
    }

    private <T> T changeLocked(Function<RegistryState, Change<T>> plan, long deadlineNanos)
            throws InterruptedException {
        while (true) {
            String obstacle = "other nodes keep changing it";
            try {
                catchUp(deadlineNanos);
                Change<T> change = plan.apply(copy.state());
                if (change.records().isEmpty() || append(change.records(), deadlineNanos)) {
                    return change.answer();
                }
            } catch (ExecutionException failure) {
                obstacle = String.valueOf(
                        requireNonNullElse(failure.getCause(), failure).getMessage());
            } catch (TimeoutException late) {
                obstacle = "its leader does not answer";
            }
            if (System.nanoTime() - deadlineNanos >= 0) {
                throw RegistryError.TIMED_OUT.because("Cannot use the topic " + SchemaLog.TOPIC + ": " + obstacle);
            }
            Thread.sleep(ThreadLocalRandom.current().nextInt(MAX_RETRY_MILLIS));
        }
    }

    private void catchUp(long deadlineNanos) throws InterruptedException, ExecutionException, TimeoutException {
        SchemaLog.Page page = await(log.read(nextOffset), deadlineNanos);
        if (!Objects.equals(page.topic(), copy.topic())
                || (page.endOffset() != nextOffset && mayHaveMissedTombstones())
                || page.endOffset() < nextOffset) {
            copy = new Copy(page.topic(), new RegistryState());
            page = nextOffset == 0 ? page : null;
            nextOffset = 0;
            caughtUpNanos = System.nanoTime();
        }
        while (true) {
            page = page != null ? page : await(log.read(nextOffset), deadlineNanos);
            if (!Objects.equals(page.topic(), copy.topic())) {
                throw new ExecutionException(new IOException("it has been deleted"));
            }
            replay(page);
            if (nextOffset >= page.endOffset()) {
                caughtUpNanos = System.nanoTime();
                return;
            }
            page = null;
        }
    }

    private boolean mayHaveMissedTombstones() {
        long idleMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - caughtUpNanos);
        return log.topic()
                .map(topic -> topic.policy().compaction())
                .filter(policy -> idleMillis >= policy.deleteRetentionMillis() / 2)
                .isPresent();
    }

    private void replay(SchemaLog.Page page) {
        for (RecordBatch batch :
                MemoryRecords.readableRecords(ByteBuffer.wrap(page.batches())).batches()) {
            for (Record record : batch) {
                if (!batch.isControlBatch() && record.offset() >= nextOffset && record.hasKey()) {
                    replay(record);
                }
            }
        }
        nextOffset = page.nextOffset();
    }

    private void replay(Record record) {
        try {
            copy.state()
                    .replay(new SchemaRecord(
                            Utils.utf8(record.key()),
                            record.valueSize() > 0 ? ExactJson.readSchema(Utils.utf8(record.value())) : null));
        } catch (InvalidSchema unusable) {
            LOG.warn(
                    "The registry passes over offset {} of {}: {}",
                    record.offset(),
                    SchemaLog.TOPIC,
                    unusable.getMessage());
        }
    }

    /** Returns false if nothing was stored, and the plan must be made again. */
    private boolean append(List<SchemaRecord> records, long deadlineNanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        TopicId id = copy.topic();
        if (id == null) {
            await(log.create(), deadlineNanos);
            return false;
        }
        log.topic()
                .filter(topic -> topic.policy().deletes() || topic.lanes().size() > 1)
                .ifPresent(topic -> {
                    throw RegistryError.STORE_FAILED.because("The topic " + SchemaLog.TOPIC
                            + " needs one partition and cleanup.policy=compact, or schemas would be lost");
                });
        if (copy.state().heapBytes() > maxHeapBytes && records.stream().anyMatch(this::addsToHeap)) {
            throw RegistryError.NOT_PERMITTED.because("The registry has its limit of " + maxHeapBytes
                    + " bytes. Delete subjects permanently, or give the node more heap");
        }
        if (!await(log.append(id, nextOffset, batchOf(records)), deadlineNanos)) {
            return false;
        }
        try {
            // For look-ups by id, which do not catch up themselves.
            catchUp(deadlineNanos);
        } catch (ExecutionException | TimeoutException failure) {
            LOG.debug("A change is stored, but cannot be read back yet", failure);
        }
        return true;
    }

    private boolean addsToHeap(SchemaRecord record) {
        return record.value() != null
                && (record.value().has("schema")
                        ? !record.value().path("deleted").asBoolean()
                        : !record.value().has("version")
                                && !record.value().has("highestId")
                                && !record.value().has("retiredId"));
    }

    private byte[] batchOf(List<SchemaRecord> records) {
        long now = System.currentTimeMillis();
        List<SimpleRecord> all = new ArrayList<>();
        for (SchemaRecord record : records) {
            if (record.value() == null) {
                copy.state()
                        .otherSpellingsOf(record.key())
                        .forEach(key -> all.add(new SimpleRecord(now, key.getBytes(UTF_8), null)));
            }
            all.add(new SimpleRecord(
                    now,
                    record.key().getBytes(UTF_8),
                    record.value() == null ? null : record.value().toString().getBytes(UTF_8)));
        }
        return Utils.toArray(MemoryRecords.withRecords(Compression.NONE, all.toArray(SimpleRecord[]::new))
                .buffer());
    }

    private static <T> T await(CompletableFuture<T> call, long deadlineNanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        return call.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
