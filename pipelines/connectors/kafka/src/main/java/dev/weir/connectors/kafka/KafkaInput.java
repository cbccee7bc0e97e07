package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.consumer.BoundedConsumer;
import dev.weir.consumer.ExpansionLimits;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Polls without ever waiting for the output, so a blocked sink pauses partitions and the member stays in its group. */
final class KafkaInput implements Input {
    /** Also how soon a stop is noticed. */
    private static final Duration IDLE_POLL = Duration.ofMillis(200);
    /** While a partition is paused, and before pausing one that will probably have room again at once. */
    private static final Duration SHORT_WAIT = Duration.ofMillis(20);

    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);
    private static final Duration UNTIL_SHUTDOWN_DEADLINE = Duration.ofDays(365);
    private static final long LEAST_RECORD_LIMIT = 8 << 20;

    private final Map<String, Object> properties;
    /** Present if the outputs write exactly once. */
    private final Optional<Map<String, Object>> producer;

    private final InputFields.Reading reading;
    private final InputPolicy policy;
    private final Context context;
    private @Nullable TransactionSession lastSession;
    private int fruitlessRuns;

    KafkaInput(
            Map<String, Object> properties,
            Optional<Map<String, Object>> producer,
            InputFields.Reading reading,
            InputPolicy policy,
            Context context) {
        this.producer = producer;
        this.properties = properties;
        this.reading = reading;
        this.policy = policy;
        this.context = context;
    }

    @Override
    public InputPolicy policy() {
        return policy;
    }

    @Override
    public void run(Intake intake)
            throws InterruptedException, IOException, ExecutionException, UnrecoverableException {
        var limits = ExpansionLimits.refusingAbove(
                Math.max(context.byteBudget() / 2, LEAST_RECORD_LIMIT), context.byteBudget() / 4);
        var consumer =
                new BoundedConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer(), limits);
        try {

            ConnectionMonitor liveness =
                    new ConnectionMonitor(consumer, intake, String.valueOf(properties.get("bootstrap.servers")));
            if (connect(liveness, intake)) {
                try (TransactionSession transactions = beginTransactions(intake)) {
                    AssignedPartitions assignment =
                            new AssignedPartitions(consumer, intake, reading, context, transactions);
                    read(consumer, assignment, liveness, intake);
                    assignment.stop(UNTIL_SHUTDOWN_DEADLINE);
                    if (transactions != null && transactions.hasFailed()) {
                        context.logger().warn("The last transaction is given up, so its records will be read again");
                    }
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }

    private @Nullable TransactionSession beginTransactions(Intake intake)
            throws ExecutionException, InterruptedException, UnrecoverableException {
        if (producer.isEmpty()) {
            return null;
        }
        int timeoutMillis = (Integer) requireNonNull(producer.get().get("max.block.ms"));
        if (!Objects.equals(properties.get("bootstrap.servers"), producer.get().get("bootstrap.servers"))
                && !ClusterId.of(properties, timeoutMillis).equals(ClusterId.of(producer.get(), timeoutMillis))) {
            throw new UnrecoverableException("exactly_once needs the input and the output on one cluster");
        }
        // A record that aborts every transaction would otherwise have all that is around it written again and again.
        fruitlessRuns = lastSession == null || lastSession.hasCommitted() ? 0 : fruitlessRuns + 1;
        lastSession = null;
        long tenths = fruitlessRuns < 2 ? 0 : Math.min(600, 5L << Math.min(fruitlessRuns, 10));
        for (; tenths > 0 && !intake.isStopping(); tenths--) {
            Thread.sleep(100);
        }
        lastSession = new TransactionSession(producer.get());
        return lastSession;
    }

    private boolean connect(ConnectionMonitor liveness, Intake intake) {
        while (!intake.isStopping()) {
            Optional<Map<String, List<PartitionInfo>>> existing = liveness.probe();
            if (existing.isPresent()) {
                Stream.concat(
                                reading.selection().topics().stream(),
                                reading.selection().partitions().keySet().stream()
                                        .map(TopicPartition::topic))
                        .distinct()
                        .filter(topic -> !existing.get().containsKey(topic))
                        .forEach(topic ->
                                context.logger().warn("Waiting for the topic {}, which does not exist", topic));
                return true;
            }
        }
        return false;
    }

    private void read(
            Consumer<byte[], byte[]> consumer, AssignedPartitions assignment, ConnectionMonitor liveness, Intake intake)
            throws InterruptedException, IOException {
        TopicSelection selection = reading.selection();
        boolean isMember = reading.commits() && selection.partitions().isEmpty();
        if (isMember) {
            selection
                    .pattern()
                    .ifPresentOrElse(
                            pattern -> consumer.subscribe(pattern, assignment),
                            () -> consumer.subscribe(selection.topics(), assignment));
        }
        long commitAtNanos = System.nanoTime() + reading.commitPeriod().toNanos();
        long discoverAtNanos = System.nanoTime();
        while (!intake.isStopping()) {
            if (!isMember && System.nanoTime() - discoverAtNanos >= 0) {
                boolean complete = assignNewPartitions(consumer, assignment, liveness);
                discoverAtNanos = System.nanoTime() + (complete ? reading.discoveryPeriod() : LOOK_AGAIN).toNanos();
            }
            if (!isMember && assignment.partitions().isEmpty()) {
                intake.awaitRoom(IDLE_POLL);
            } else {
                poll(assignment, intake);
            }
            liveness.check(reading);
            if (System.nanoTime() - commitAtNanos >= 0) {
                assignment.commit();
                commitAtNanos = System.nanoTime() + reading.commitPeriod().toNanos();
            }
            assignment.requireHealthy();
        }
    }

    private static void poll(AssignedPartitions assignment, Intake intake) throws InterruptedException {
        if (assignment.allPaused()) {
            intake.awaitRoom(IDLE_POLL);
        } else if (assignment.needsPausing()) {
            intake.awaitRoom(SHORT_WAIT);
        }
        assignment.pauseThoseWithoutRoom();
        Duration wait = assignment.allPaused() ? Duration.ZERO : assignment.anyPaused() ? SHORT_WAIT : IDLE_POLL;
        assignment.poll(wait);
    }

    /** Without a group to assign them, takes whichever selected partitions are new. False if it should look again soon. */
    private boolean assignNewPartitions(
            Consumer<?, ?> consumer, AssignedPartitions assignment, ConnectionMonitor liveness) {
        TopicSelection selection = reading.selection();
        Set<TopicPartition> wanted = new HashSet<>(assignment.partitions());
        wanted.addAll(selection.partitions().keySet());
        Map<String, List<PartitionInfo>> existing =
                selection.partitions().isEmpty() ? liveness.probe().orElse(null) : Map.of();
        if (existing == null) {
            return false;
        }
        existing.forEach((topic, partitions) -> {
            boolean matches = !topic.startsWith("__")
                    && selection
                            .pattern()
                            .filter(p -> p.matcher(topic).matches())
                            .isPresent();
            if (matches || selection.topics().contains(topic)) {
                partitions.forEach(partition -> wanted.add(new TopicPartition(topic, partition.partition())));
            }
        });
        Set<TopicPartition> added = new HashSet<>(wanted);
        added.removeAll(assignment.partitions());
        if (!added.isEmpty()) {
            consumer.assign(wanted);
            assignment.onPartitionsAssigned(added);
            added.forEach(id -> selection
                    .partitions()
                    .getOrDefault(id, OptionalLong.empty())
                    .ifPresent(offset -> seek(consumer, id, offset)));
        }
        return !wanted.isEmpty() && existing.keySet().containsAll(selection.topics());
    }

    private static void seek(Consumer<?, ?> consumer, TopicPartition id, long offset) {
        if (offset == TopicSelection.LATEST) {
            consumer.seekToEnd(List.of(id));
        } else if (offset == TopicSelection.EARLIEST) {
            consumer.seekToBeginning(List.of(id));
        } else {
            consumer.seek(id, offset);
        }
    }
}
