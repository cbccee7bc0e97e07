package dev.weir.connectors.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.SourceRecord;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands messages to the pipeline, several at a time and only while it has room. Each method that waits throws {@link
 * InterruptedException} if the pipeline stops first.
 */
final class ChangeFeed {
    /** What must go on while the output holds the input up. */
    @FunctionalInterface
    interface Chore {
        void run() throws SQLException;
    }

    /** @param resumeLsn from where the server sends this message again */
    record Position(String name, long resumeLsn) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final int MOST_RECORDS = 128;
    private static final int MOST_BYTES = 256 << 10;
    private static final Duration BETWEEN_CHORES = Duration.ofMillis(200);
    private static final Duration UNTIL_SHUTDOWN_DEADLINE = Duration.ofDays(365);

    /** Taking up or leaving the one order costs a wait for the output, so it is kept for this many ordinary changes. */
    private static final int CHANGES_IN_ONE_ORDER = 1000;

    private static final byte[] ONE_ORDER = {0};

    private final Intake intake;
    private final String name;
    private final Chore whileWaiting;
    private final List<SourceRecord<Position>> unsent = new ArrayList<>();
    private long unsentBytes;
    private Partition<Position> partition;
    private int leftInOneOrder;

    ChangeFeed(Intake intake, String name, Chore whileWaiting) {
        this.intake = intake;
        this.name = name;
        this.whileWaiting = whileWaiting;
        this.partition = intake.open(name);
    }

    void addUnordered(String position, Message message) throws SQLException, InterruptedException {
        add(new Position(position, 0), null, message);
    }

    /** The change follows the earlier ones of its row. */
    void addForRow(Position position, String row, Message message) throws SQLException, InterruptedException {
        if (leftInOneOrder > 0 && --leftInOneOrder == 0) {
            drain();
        }
        add(position, leftInOneOrder > 0 ? ONE_ORDER : row.getBytes(UTF_8), message);
    }

    /** For what touches several rows, such as a change of a key. It follows all earlier changes, and precedes all later ones. */
    void addForAllRows(Position position, Message message) throws SQLException, InterruptedException {
        keepOneOrder();
        add(position, ONE_ORDER, message);
    }

    /** The next changes follow all earlier ones, whatever their keys. */
    void keepOneOrder() throws SQLException, InterruptedException {
        if (leftInOneOrder == 0) {
            drain();
        }
        leftInOneOrder = CHANGES_IN_ONE_ORDER;
    }

    void flush() throws SQLException, InterruptedException {
        if (unsent.isEmpty()) {
            return;
        }
        while (!intake.isStopping() && !partition.hasRoom()) {
            whileWaiting.run();
            intake.awaitRoom(BETWEEN_CHORES);
        }
        requireRunning();
        partition.send(unsent);
        unsent.clear();
        unsentBytes = 0;
    }

    /** Has the outputs flush their batches, and waits until everything is written. */
    void drain() throws SQLException, InterruptedException {
        flush();
        if (!await(partition.finish()).pending().isEmpty()) {
            throw new InterruptedException("the pipeline has given up on a message");
        }
        partition = intake.open(name);
    }

    /** Waits for what the engine has begun, after which {@link #firstUnwritten} is final. */
    void revoke() throws SQLException, InterruptedException {
        await(partition.revoke(UNTIL_SHUTDOWN_DEADLINE));
    }

    /** The oldest message that was added and is not acknowledged. */
    Optional<Position> firstUnwritten() {
        return Stream.concat(
                        partition.checkpoint().join().pending().stream(),
                        unsent.stream().map(SourceRecord::position))
                .findFirst();
    }

    void requireRunning() throws InterruptedException {
        if (intake.isStopping()) {
            throw new InterruptedException("the pipeline is stopping");
        }
    }

    private void add(Position position, byte @Nullable [] key, Message message)
            throws SQLException, InterruptedException {
        Object before = message.metadata().get("before");
        int metadataBytes = before == null ? 0 : (int) Math.min(Integer.MAX_VALUE, Json.weight(before));
        unsent.add(new SourceRecord<>(position, key, List.of(message), metadataBytes));
        unsentBytes += (long) message.bytes().length + metadataBytes;
        if (unsent.size() >= MOST_RECORDS || unsentBytes >= MOST_BYTES) {
            flush();
        }
    }

    private Checkpoint<Position> await(CompletableFuture<Checkpoint<Position>> end)
            throws SQLException, InterruptedException {
        while (true) {
            try {
                return end.get(BETWEEN_CHORES.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                whileWaiting.run();
            } catch (ExecutionException ended) {
                throw new IllegalStateException(ended);
            }
        }
    }
}
