package dev.weir.connectors.cdc;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Intake;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Reads a slot into the pipeline, and confirms it up to the first transaction that is not written in full. */
final class SlotReader {
    /** A server that has sent nothing for this long, though it was asked to, is taken for lost. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final long CONFIRM_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LAST_CONFIRM_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long LONGEST_PAUSE_MILLIS = 50;

    private final ReplicationSlot slot;
    private final ReplicationStream stream;
    private final Intake intake;
    private final ChangeFeed feed;
    private final PgOutputDecoder decoder;
    private final long monitorNanos;
    private long confirmAtNanos = System.nanoTime();
    private long monitorAtNanos = confirmAtNanos;
    private volatile long lagBytes;

    SlotReader(Connection replication, ReplicationSlot slot, Publication publication, Config config, Intake intake)
            throws SQLException {
        this.slot = slot;
        this.intake = intake;
        this.stream = new ReplicationStream(replication, slot, publication);
        this.feed = new ChangeFeed(intake, "the slot " + slot.name(), this::confirmIfDue);
        this.decoder = new PgOutputDecoder(feed, slot.control(), config, slot.confirmedLsn());
        this.lagBytes = slot.lagBytes();
        this.monitorNanos = config.get(CdcFields.MONITOR_INTERVAL).toNanos();
    }

    /** Any thread may ask. */
    long lagBytes() {
        return lagBytes;
    }

    /**
     * Returns once the transactions before this place are written.
     *
     * @throws InterruptedException when the pipeline stops, after the last confirmation
     */
    void readUpTo(long lsn) throws SQLException, InterruptedException {
        try {
            for (ReplicationStream.Frame frame = next(); !decoder.isPast(frame, lsn); frame = next()) {
                decoder.accept(frame);
            }
            feed.drain();
        } catch (InterruptedException stopping) {
            feed.revoke();
            confirmAndWait();
            throw stopping;
        }
    }

    private ReplicationStream.Frame next() throws SQLException, InterruptedException {
        for (long silentMillis = 0; silentMillis < PATIENCE.toMillis(); ) {
            feed.requireRunning();
            confirmIfDue();
            ReplicationStream.Frame frame = stream.poll();
            if (frame != null) {
                return frame;
            }
            feed.flush();
            // The driver cannot wait for the socket with a timeout. The pause grows, so a quiet slot costs little.
            long pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, 1 + silentMillis / 4);
            intake.awaitRoom(Duration.ofMillis(pauseMillis));
            silentMillis += pauseMillis;
        }
        throw new SQLException("the server has sent nothing for " + PATIENCE.toSeconds() + " seconds");
    }

    /** Also while the output is slow, or the server would take this reader for lost. */
    private void confirmIfDue() throws SQLException {
        long nowNanos = System.nanoTime();
        if (nowNanos - confirmAtNanos < 0) {
            return;
        }
        confirmAtNanos = nowNanos + CONFIRM_NANOS;
        stream.confirm(writtenLsn(), true);
        if (nowNanos - monitorAtNanos >= 0) {
            monitorAtNanos = nowNanos + monitorNanos;
            lagBytes = slot.lagBytes();
        }
    }

    private long writtenLsn() {
        return feed.firstUnwritten().map(ChangeFeed.Position::resumeLsn).orElse(decoder.completeLsn());
    }

    /** The server may be busy sending, and would not see a confirmation that the connection's end overtook. */
    private void confirmAndWait() throws SQLException, InterruptedException {
        long lsn = writtenLsn();
        stream.confirm(lsn, false);
        for (long endNanos = System.nanoTime() + LAST_CONFIRM_NANOS; slot.confirmedLsn() < lsn; Thread.sleep(5)) {
            if (System.nanoTime() - endNanos > 0) {
                throw new SQLException("the server did not take the last confirmation");
            }
        }
    }
}
