package dev.weir.connectors.kinesis;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** Keeps the leases of its streams on a timetable, while other threads read their shards. */
final class KinesisInput implements Input {
    /** Each may hold a page, so this bounds the memory that many shards take. */
    private static final int FETCHERS = 8;

    private static final Duration FETCH_TIME = Duration.ofSeconds(30);
    private static final Duration TABLE_TIME = Duration.ofSeconds(5);
    /** Also how soon a stop is noticed. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(200);

    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final Duration UNTIL_SHUTDOWN_DEADLINE = Duration.ofDays(365);

    private final Config config;
    private final Context context;
    private final AwsClients clients = new AwsClients();
    private final KinesisClient kinesis;
    private final LeaseTable table;
    private final String me = UUID.randomUUID().toString();
    private final long startMillis;
    private final Duration commitPeriod;
    private final Semaphore wakeUps = new Semaphore(0);

    KinesisInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        Config dynamo = config.get(KinesisFields.DYNAMODB);
        this.kinesis = clients.build(KinesisClient.builder(), FETCH_TIME, config);
        this.table = new LeaseTable(
                clients.build(DynamoDbClient.builder(), TABLE_TIME, dynamo, config), dynamo.get(KinesisFields.TABLE));
        this.startMillis = config.get(KinesisFields.FROM_OLDEST) ? 0 : System.currentTimeMillis();
        this.commitPeriod = Collections.min(List.of(
                config.get(KinesisFields.COMMIT_PERIOD),
                config.get(KinesisFields.LEASE_PERIOD).dividedBy(3)));
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT
                .withCheckpoints(config.get(KinesisFields.LIMIT))
                .withStoredWindows()
                .withBatching(config.get(BatchPolicy.FIELD))
                .withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        if (config.get(KinesisFields.DYNAMODB).get(KinesisFields.CREATE)) {
            table.createIfMissing(config.get(KinesisFields.DYNAMODB));
        }
        ScheduledExecutorService fetchers = threads(FETCHERS);
        ScheduledExecutorService alarms = threads(1);
        var reading = new ShardReader.Setting(
                intake,
                context,
                fetchers,
                () -> new PageSize(context.byteBudget() / (4 * FETCHERS), FETCH_TIME),
                config.get(KinesisFields.DEAGGREGATE));
        var setting = new ShardLeases.Setting(
                me, table, config.get(KinesisFields.LEASE_PERIOD), startMillis, reading, alarms, wakeUps::release);
        List<ShardLeases> streams = config.get(KinesisFields.STREAMS).stream()
                .map(selection ->
                        new ShardLeases(setting, new KinesisStream(kinesis, selection.stream()), selection.pinned()))
                .toList();
        try {
            hold(streams.stream().map(StreamSchedule::new).toList(), intake);
        } finally {
            streams.forEach(stream -> stream.revokeAll(Duration.ZERO));
            fetchers.shutdownNow();
            alarms.shutdownNow();
        }
    }

    @Override
    public void close() throws IOException {
        clients.close();
    }

    /** Leases are renewed until their shards have drained, also while the pipeline stops. */
    private void hold(List<StreamSchedule> streams, Intake intake) throws InterruptedException {
        boolean stopping = false;
        while (!stopping || !streams.stream().allMatch(stream -> stream.leases.isEmpty())) {
            if (!stopping && intake.isStopping()) {
                stopping = true;
                streams.forEach(stream -> stream.leases.revokeAll(UNTIL_SHUTDOWN_DEADLINE));
                wakeUps.release();
            }
            for (StreamSchedule stream : streams) {
                stream.reconcile(stopping, intake);
            }
            if (streams.stream().allMatch(stream -> stream.healthy)) {
                intake.connected();
            }
            if (wakeUps.tryAcquire(Math.min(commitPeriod.toNanos(), LONGEST_WAIT.toNanos()), TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        }
    }

    /** When one stream is next due for each of its chores. A stream that fails holds up no other. */
    private final class StreamSchedule {
        final ShardLeases leases;
        boolean healthy;
        private @Nullable IOException reported;
        private long retryAtNanos = System.nanoTime();
        private long commitAtNanos = retryAtNanos;
        private long lookAtNanos = retryAtNanos;
        private long rebalanceAtNanos = retryAtNanos;

        StreamSchedule(ShardLeases leases) {
            this.leases = leases;
        }

        void reconcile(boolean stopping, Intake intake) {
            long nowNanos = System.nanoTime();
            if (nowNanos - retryAtNanos < 0) {
                return;
            }
            try {
                if (leases.releaseDrained()) {
                    lookAtNanos = nowNanos;
                }
                if (nowNanos - commitAtNanos >= 0) {
                    leases.commit();
                    commitAtNanos = nowNanos + commitPeriod.toNanos();
                }
                boolean rebalance = nowNanos - rebalanceAtNanos >= 0;
                if (!stopping && (rebalance || nowNanos - lookAtNanos >= 0)) {
                    boolean settled = leases.reconcile(rebalance);
                    lookAtNanos = nowNanos
                            + (settled
                                    ? commitPeriod.toNanos()
                                    : Math.min(commitPeriod.toNanos(), LOOK_AGAIN.toNanos()));
                    rebalanceAtNanos = rebalance
                            ? nowNanos
                                    + config.get(KinesisFields.REBALANCE_PERIOD).toNanos()
                            : rebalanceAtNanos;
                }
                // Leases are renewed all the same, and each failed read is reported once.
                IOException unread = leases.readFailure().orElse(null);
                healthy = unread == null;
                if (unread != null && !unread.equals(reported)) {
                    intake.disconnected(unread);
                }
                reported = unread;
            } catch (IOException e) {
                healthy = false;
                intake.disconnected(e);
                retryAtNanos = nowNanos + Math.min(commitPeriod.toNanos(), 2 * LOOK_AGAIN.toNanos());
            }
        }
    }

    private static ScheduledExecutorService threads(int count) {
        var pool = new ScheduledThreadPoolExecutor(
                count,
                task -> {
                    Thread thread = new Thread(task, "weir-kinesis");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        pool.setRemoveOnCancelPolicy(true);
        return pool;
    }
}
