package dev.weir.connectors.cdc;

import dev.weir.connectors.sql.Dsn;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Takes a snapshot if the slot is new, and then reads the slot.
 *
 * <p>The slot is made only when the whole snapshot is written. Until then the slot {@code NAME_weir_pending} keeps the log
 * from the first attempt on. A later attempt reads that log up to its own snapshot, since only the log can say that a
 * row which the first attempt delivered has been deleted.
 */
final class CdcInput implements Input {
    /** The slots with these suffixes are dropped, so they must not be names that somebody else would choose. */
    private static final String PENDING = "_weir_pending";

    private static final String EXPORT = "_weir_export";

    private final Config config;
    private final Dsn dsn;
    private final Context context;
    private final CdcConnections connections;
    private final Publication publication;
    private final boolean temporary;
    private boolean hadSlot;

    CdcInput(Config config, Dsn dsn, Context context) {
        this.config = config;
        this.dsn = dsn;
        this.context = context;
        this.connections = new CdcConnections(dsn);
        this.publication = config.get(CdcFields.SLOT_NAME)
                .map(Publication::ofSlot)
                .orElseGet(() -> Publication.ofTables(config.get(CdcFields.SCHEMA), config.get(CdcFields.TABLES)));
        this.temporary = config.get(CdcFields.TEMPORARY_SLOT);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT
                .withDefaultOrdering(config.get(CdcFields.TRANSACTION_MARKERS) ? Ordering.PARTITION : Ordering.KEY)
                .withCheckpoints(config.get(CdcFields.CHECKPOINT_LIMIT))
                .withBatching(config.get(BatchPolicy.FIELD))
                .withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        try {
            Connection control = connections.forQueries();
            if (!CdcConnections.column(control, "SHOW wal_level").contains("logical")) {
                throw new IOException(dsn + " does not log changes; set wal_level = logical, and restart it");
            }
            Connection replication = connections.forReplication();
            ReplicationSlot slot = new ReplicationSlot(
                    control,
                    config.get(CdcFields.SLOT_NAME)
                            .orElseGet(
                                    () -> "weir_" + UUID.randomUUID().toString().replace("-", "")));
            prepare(slot, replication, intake);
            hadSlot = true;
            read(slot, replication, Long.MAX_VALUE, intake);
        } catch (SQLException e) {
            throw new IOException("cannot read the changes of " + dsn, e);
        } finally {
            connections.close();
        }
    }

    @Override
    public void close() {
        connections.close();
    }

    private void prepare(ReplicationSlot slot, Connection replication, Intake intake)
            throws SQLException, IOException, InterruptedException, UnrecoverableException {
        // A copy of a config that names other tables would take the running reader's out of the publication.
        if (slot.isActive() || slot.withSuffix(EXPORT).isActive()) {
            throw new IOException("another connection is reading the slot " + slot.name()
                    + "; each pipeline needs a slot_name of its own");
        }
        List<String> added =
                publication.reconcile(slot.control(), config.get(CdcFields.SCHEMA), config.get(CdcFields.TABLES));
        ReplicationSlot unfinished = slot.withSuffix(PENDING);
        if (!temporary && slot.exists()) {
            if (!added.isEmpty() && config.get(CdcFields.STREAM_SNAPSHOT)) {
                context.logger()
                        .warn("Only later changes of {} are read. For a snapshot, choose another slot_name", added);
            }
        } else if (hadSlot && !temporary) {
            throw new UnrecoverableException("the slot " + slot.name() + " is gone from " + dsn
                    + ", and with it the changes that were not read; the next start makes a new one");
        } else {
            context.logger().info("Creating the slot {}, which waits for the transactions that are open", slot.name());
            if (temporary) {
                if (hadSlot) {
                    context.logger()
                            .warn("The temporary slot ended with its connection, so the changes since then are missed");
                }
                ReplicationSlot.Export export = slot.create(replication, true);
                if (config.get(CdcFields.STREAM_SNAPSHOT)) {
                    write(new TableSnapshot(connections.forQueries(), export), slot, intake);
                }
            } else if (config.get(CdcFields.STREAM_SNAPSHOT)) {
                createAfterSnapshot(slot, unfinished, replication, intake);
            } else if (unfinished.exists()) {
                unfinished.copyTo(slot);
            } else {
                slot.create(replication, false);
            }
        }
        if (!temporary && unfinished.exists()) {
            unfinished.drop(replication);
        }
    }

    private void createAfterSnapshot(
            ReplicationSlot slot, ReplicationSlot unfinished, Connection replication, Intake intake)
            throws SQLException, InterruptedException {
        // Only one instance at a time can have this slot, and another may just have finished.
        ReplicationSlot attempt = slot.withSuffix(EXPORT);
        ReplicationSlot.Export export = attempt.create(replication, true);
        if (!slot.exists()) {
            TableSnapshot snapshot = new TableSnapshot(connections.forQueries(), export);
            if (unfinished.exists()) {
                context.logger()
                        .info("A snapshot was cut short. The changes since then come first, and then a new snapshot");
                Connection second = connections.forReplication();
                read(unfinished, second, export.lsn(), intake);
                Dsn.abort(second);
            } else {
                attempt.copyTo(unfinished);
            }
            write(snapshot, slot, intake);
            attempt.copyTo(slot);
        }
        attempt.drop(replication);
    }

    private void write(TableSnapshot snapshot, ReplicationSlot slot, Intake intake)
            throws SQLException, InterruptedException {
        intake.connected();
        ChangeFeed feed = new ChangeFeed(intake, "the snapshot for " + slot.name(), () -> {});
        snapshot.read(publication, feed);
        feed.drain();
        context.logger().info("The snapshot is written");
    }

    private void read(ReplicationSlot slot, Connection replication, long endLsn, Intake intake)
            throws SQLException, InterruptedException {
        SlotReader reader = new SlotReader(replication, slot, publication, config, intake);
        intake.connected();
        Runnable removeGauge = context.gauge("postgres_replication_lag_bytes", Map.of(), reader::lagBytes);
        try {
            reader.readUpTo(endLsn);
        } finally {
            removeGauge.run();
        }
    }
}
