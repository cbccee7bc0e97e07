package dev.weir.broker.schemas;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.CreateTopic;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.produce.AppendErrors;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.TopicId;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.segment.SegmentRead;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.ApiError;

/** Serves the partition while this node leads it, and creates the topic while this node leads the metadata. */
public final class LocalSchemaLog implements SchemaLog {
    private static final int PAGE_BYTES = 1 << 20;
    /** A schema of the largest size, in which every character is escaped twice. */
    private static final int MAX_BATCH_BYTES = 4 << 20;

    private final PartitionRouter router;
    private final MetadataController controller;
    private final Supplier<Settings> settings;
    private final Executor fileThreads;
    /** A lane's end offset does not count an append that is under way. */
    private final Set<Lane> appending = ConcurrentHashMap.newKeySet();

    public LocalSchemaLog(
            PartitionRouter router, MetadataController controller, Supplier<Settings> settings, Executor fileThreads) {
        this.router = router;
        this.controller = controller;
        this.settings = settings;
        this.fileThreads = fileThreads;
    }

    @Override
    public Optional<Topic> topic() {
        return Optional.ofNullable(router.catalog().topic(TOPIC));
    }

    @Override
    public CompletableFuture<Boolean> create() {
        int replicas = settings.get()
                .get(NodeSettings.DEFAULT_TOPIC_REPLICATIONS)
                .orElse(Math.min(3, router.topology().members().size()));
        var overrides = Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(MAX_BATCH_BYTES));
        CompletableFuture<Boolean> created = new CompletableFuture<>();
        controller.change(List.of(new CreateTopic(TOPIC, 1, replicas, overrides)), false, results -> {
            ApiError error = results.get(0).error();
            if (error.isSuccess() || error.is(Errors.TOPIC_ALREADY_EXISTS)) {
                created.complete(error.isSuccess());
            } else {
                created.completeExceptionally(new IOException(error.messageWithFallback()));
            }
        });
        return created;
    }

    @Override
    public CompletableFuture<Page> read(long offset) {
        return topic().isEmpty() ? completedFuture(Page.NO_TOPIC) : onLane((route, page) -> read(route, offset, page));
    }

    private void read(PartitionRoute.To route, long offset, CompletableFuture<Page> page) {
        PartitionLog log = route.log();
        TopicId id = route.topic().id();
        long from = Math.max(offset, log.startOffset());
        long end = log.endOffset();
        if (from >= end) {
            page.complete(new Page(id, new byte[0], end, end));
            return;
        }
        SegmentRead read = log.read(from, end);
        if (read instanceof MemoryRead memory) {
            BatchSpan span = memory.measure(PAGE_BYTES, true);
            ByteBuffer bytes = ByteBuffer.allocate(span.sizeInBytes());
            memory.copy(span, bytes);
            page.complete(new Page(id, bytes.array(), span.nextOffset(), end));
        } else {
            new BackgroundExecutor(fileThreads, route.lane().loop())
                    .call(
                            () -> {
                                try (FileSlice slice = ((FileRead) read).locate(PAGE_BYTES, true)) {
                                    ByteBuffer bytes =
                                            ByteBuffer.allocate(slice.span().sizeInBytes());
                                    slice.copy(bytes);
                                    return new Page(
                                            id, bytes.array(), slice.span().nextOffset(), end);
                                }
                            },
                            page::complete,
                            page::completeExceptionally);
        }
    }

    @Override
    public CompletableFuture<Boolean> append(TopicId topic, long endOffset, byte[] batch) {
        return onLane((route, stored) -> {
            if (!route.topic().id().equals(topic)
                    || route.log().endOffset() != endOffset
                    || !appending.add(route.lane())) {
                stored.complete(false);
                return;
            }
            // Always synced: an id that a power loss took back would be given again.
            route.lane()
                    .append(
                            new AppendRequest(
                                    route.partition(), ByteBuffer.wrap(batch), TimestampType.CREATE_TIME, false),
                            result -> {
                                appending.remove(route.lane());
                                if (result.status() == AppendResult.Status.APPENDED) {
                                    stored.complete(true);
                                } else {
                                    stored.completeExceptionally(
                                            new IOException(requireNonNull(AppendErrors.of(result.status()))
                                                    .message()));
                                }
                            });
        });
    }

    private <T> CompletableFuture<T> onLane(BiConsumer<PartitionRoute.To, CompletableFuture<T>> work) {
        PartitionRoute found = router.byName(TOPIC, 0);
        if (!(found instanceof PartitionRoute.To route)) {
            return failedFuture(
                    new IOException(((PartitionRoute.Refused) found).error().message()));
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        route.lane().loop().execute(() -> {
            Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
            if (error == Errors.NONE) {
                work.accept(route, result);
            } else {
                result.completeExceptionally(new IOException(error.message()));
            }
        });
        return result;
    }
}
