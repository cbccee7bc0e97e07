package dev.weir.connectors.kinesis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The shards of one stream that this instance holds: it claims, renews and hands them over. Owned by the input's thread. */
final class ShardLeases {
    /**
     * What the streams of one input share.
     *
     * @param startMillis where a new table starts: a time, or 0 for the oldest record
     * @param alarms a thread that never waits for the network
     * @param wake asks the input's thread to call {@link #releaseDrained}
     */
    record Setting(
            String me,
            LeaseTable table,
            Duration leasePeriod,
            long startMillis,
            ShardReader.Setting reading,
            ScheduledExecutorService alarms,
            Runnable wake) {}

    private static final class Held {
        final ShardReader reader;
        final String rowKey;
        final ShardInfo listed;

        @Nullable
        String heir;

        Future<?> expiry = CompletableFuture.completedFuture(null);

        Held(ShardReader reader, String rowKey, ShardInfo listed) {
            this.reader = reader;
            this.rowKey = rowKey;
            this.listed = listed;
        }
    }

    private final Setting setting;
    private final KinesisStream stream;
    private final Set<String> pinned;
    private final Logger log;
    private final Map<String, Held> held = new TreeMap<>();
    private List<ShardInfo> shards = List.of();

    ShardLeases(Setting setting, KinesisStream stream, Set<String> pinned) {
        this.setting = setting;
        this.stream = stream;
        this.pinned = pinned;
        this.log = setting.reading().context().logger();
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    /** Why one of the shards cannot be read. */
    Optional<IOException> readFailure() {
        return held.values().stream()
                .flatMap(owned -> owned.reader.failure().stream())
                .findFirst();
    }

    /** Takes the shards that are free, and with {@code rebalance} asks for those of others. False if it should look again soon. */
    boolean reconcile(boolean rebalance) throws IOException {
        boolean lists = rebalance || shards.isEmpty();
        if (lists) {
            list();
        }
        Map<String, ShardLease> rows = setting.table().read(stream.id());
        LeasePlan plan = planFor(rows);
        // An old list may be of a stream that has been made again since.
        if (!lists && (plan.lacksChildren() || !held.keySet().containsAll(plan.free(setting.me())))) {
            list();
            plan = planFor(rows);
        }
        for (String shard : plan.free(setting.me())) {
            if (!held.containsKey(shard)) {
                claim(shard, rows.get(shard), plan);
            }
        }
        for (ShardLease row : rebalance ? plan.toAskFor(setting.me()) : List.<ShardLease>of()) {
            if (row.startMillis() == null) {
                // Benthos does not hand over. It notices at its next checkpoint.
                claim(row.shard(), row, plan);
            } else {
                setting.table().askFor(stream.id(), row, setting.me());
            }
        }
        return !plan.lacksChildren();
    }

    /** Checkpoints each shard, which renews its lease. */
    void commit() throws IOException {
        for (Map.Entry<String, Held> entry : List.copyOf(held.entrySet())) {
            String shard = entry.getKey();
            Held owned = entry.getValue();
            Instant expiry = nextExpiry();
            ShardLease row = setting.table()
                    .renew(stream.id(), owned.rowKey, setting.me(), owned.reader.checkpoint(), expiry)
                    .orElse(null);
            if (row == null) {
                log.warn(
                        "Another instance has taken {} of {}. What was not checkpointed will be read again.",
                        shard,
                        stream);
                forget(shard);
            } else {
                stopAt(expiry, shard, owned);
                if (row.wantedBy() != null && owned.heir == null) {
                    owned.heir = row.wantedBy();
                    owned.reader.revoke(setting.leasePeriod());
                }
            }
        }
    }

    /** Lets go of the shards that have nothing left to write. True if one has ended, so that its children may start. */
    boolean releaseDrained() throws IOException {
        boolean anyEnded = false;
        for (String shard : List.copyOf(held.keySet())) {
            Held owned = requireNonNull(held.get(shard));
            if (owned.reader.drained.isDone()) {
                if (owned.reader.drained.join()) {
                    setting.table()
                            .finish(
                                    stream.id(),
                                    owned.rowKey,
                                    setting.me(),
                                    owned.reader.checkpoint(),
                                    owned.listed.firstSequence());
                    anyEnded = true;
                } else {
                    setting.table()
                            .release(
                                    stream.id(),
                                    owned.rowKey,
                                    setting.me(),
                                    owned.reader.checkpoint(),
                                    owned.heir,
                                    nextExpiry());
                }
                forget(shard);
            }
        }
        return anyEnded;
    }

    void revokeAll(Duration deadline) {
        held.values().forEach(owned -> owned.reader.revoke(deadline));
    }

    private void list() throws IOException {
        shards = stream.shards();
        Map<String, String> listed =
                shards.stream().collect(Collectors.toMap(ShardInfo::id, ShardInfo::firstSequence, (one, other) -> one));
        held.forEach((shard, owned) -> {
            if (!owned.listed.firstSequence().equals(listed.get(shard)) && owned.reader.stopReading()) {
                log.warn(
                        "{} of {} has expired or was deleted. Any records that were not yet read from it are gone.",
                        shard,
                        stream);
            }
        });
        for (String shard : pinned) {
            if (!listed.containsKey(shard)) {
                log.warn("Waiting for {}, which {} does not have", shard, stream);
            }
        }
    }

    /** An owner stops when its lease ends. The margin is for clocks that disagree. */
    private LeasePlan planFor(Map<String, ShardLease> rows) {
        return new LeasePlan(
                shards, rows, pinned, Instant.now().minus(setting.leasePeriod().dividedBy(2)));
    }

    private void claim(String shard, @Nullable ShardLease seen, LeasePlan plan) throws IOException {
        Instant expiry = nextExpiry();
        ShardInfo listed = plan.shard(shard);
        setting.table()
                .claim(stream.id(), listed, seen, setting.me(), expiry, plan.startMillis(shard, setting.startMillis()))
                .ifPresent(lease -> {
                    if (seen != null && seen.predates(listed)) {
                        log.warn(
                                "The checkpoint of {} is older than {}, which was made again. It is read from its start.",
                                shard,
                                stream);
                    }
                    Held owned =
                            new Held(new ShardReader(setting.reading(), stream, listed, lease), lease.key(), listed);
                    held.put(shard, owned);
                    stopAt(expiry, shard, owned);
                    var unused = owned.reader.drained.thenRun(setting.wake());
                    owned.reader.start();
                });
    }

    /** The input's thread may be stuck in the very call that should have renewed the lease. */
    private void stopAt(Instant expiry, String shard, Held owned) {
        owned.expiry.cancel(false);
        owned.expiry = setting.alarms()
                .schedule(
                        () -> {
                            log.warn("The lease of {} of {} has run out, so it is no longer read", shard, stream);
                            owned.reader.revoke(Duration.ZERO);
                        },
                        Duration.between(Instant.now(), expiry).toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    private void forget(String shard) {
        Held owned = requireNonNull(held.remove(shard));
        owned.expiry.cancel(false);
        owned.reader.revoke(Duration.ZERO);
    }

    private Instant nextExpiry() {
        return Instant.now().plus(setting.leasePeriod());
    }
}
