package dev.weir.log.lane;

import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.Residence.Phase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after the moving partitions of a lane that this node leads. Call it on the lane's loop. */
public final class PartitionMover {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionMover.class);
    private static final long CHECK_MILLIS = 200;
    private static final int IMPORTS_AT_ONCE = 4;
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Clients get a stretch of service before the next attempt may freeze their partition. */
    private static final long REST_AFTER_THAW_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** It doubles with each thaw, so that a partition with a very large state moves in the end. */
    private static final long FROZEN_NANOS = TimeUnit.MILLISECONDS.toNanos(1200);

    private static final int MOST_DOUBLINGS = 5;

    private final Lane lane;
    private final AppendQueue appends;
    private final MovePeers peers;
    private final PartitionExporter exporter;
    private Map<PartitionLog, Progress> moves = Map.of();
    private int imports;
    private Loop.@Nullable Alarm nextCheck;

    PartitionMover(Lane lane, AppendQueue appends, MovePeers peers) {
        this.lane = lane;
        this.appends = appends;
        this.peers = peers;
        exporter = new PartitionExporter(lane, peers);
    }

    /** The answer is null unless the partition is leaving this lane, in the attempt that the request names. */
    public void read(CopyRequest request, Consumer<@Nullable CopyPiece> done) {
        exporter.read(request, done);
    }

    void check() {
        if (nextCheck != null) {
            nextCheck.cancel();
        }
        long now = lane.loop().nowNanos();
        Map<PartitionLog, Progress> current = new LinkedHashMap<>();
        for (PartitionLog partition : lane.isOnline() ? lane.replica().state.moving() : List.<PartitionLog>of()) {
            Progress known = moves.get(partition);
            current.put(
                    partition,
                    known != null ? known : new Progress(partition.residence().attempt(), now));
        }
        moves = current;
        nextCheck = current.isEmpty() ? null : lane.loop().schedule(CHECK_MILLIS, this::check);
        current.forEach((partition, progress) -> {
            if (partition.residence().isIncoming()) {
                importIfDue(partition, progress, now);
            } else {
                thawIfOverdue(partition, progress, now);
            }
        });
    }

    private void importIfDue(PartitionLog partition, Progress progress, long now) {
        if (progress.attempt != partition.residence().attempt()) {
            progress.attempt = partition.residence().attempt();
            progress.dueNanos = now + REST_AFTER_THAW_NANOS;
        }
        if (!progress.isImporting && imports < IMPORTS_AT_ONCE && now - progress.dueNanos >= 0) {
            progress.isImporting = true;
            imports++;
            new PartitionImporter(lane, appends, peers, partition, () -> {
                        progress.isImporting = false;
                        progress.dueNanos =
                                Math.max(progress.dueNanos, lane.loop().nowNanos() + REST_NANOS);
                        imports--;
                    })
                    .next();
        }
    }

    /** The other lane may have lost its leader or its room, and clients must not wait for that. */
    private void thawIfOverdue(PartitionLog partition, Progress progress, long now) {
        if (partition.residence().phase() != Phase.FROZEN) {
            progress.dueNanos = now;
        } else if (now - progress.dueNanos > FROZEN_NANOS << Math.min(progress.thaws, MOST_DOUBLINGS)) {
            progress.dueNanos = now;
            progress.overdueAttempt = partition.residence().attempt();
            LOG.info("{} has waited too long for its next lane, and asks to serve here again", partition.id());
            peers.retry(partition.id(), partition.residence().attempt());
        }
        if (progress.overdueAttempt != 0
                && progress.overdueAttempt != partition.residence().attempt()) {
            progress.overdueAttempt = 0;
            progress.thaws++;
        }
    }

    private static final class Progress {
        long attempt;
        long overdueAttempt;
        /** Of an arriving partition, when to go on. Of one that leaves, when it last served or asked to. */
        long dueNanos;

        boolean isImporting;
        int thaws;

        Progress(long attempt, long nowNanos) {
            this.attempt = attempt;
            dueNanos = nowNanos;
        }
    }
}
