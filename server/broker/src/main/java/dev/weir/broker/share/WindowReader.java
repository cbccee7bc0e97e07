package dev.weir.broker.share;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.segment.SegmentRead;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a share partition's {@link ReadWindow}, and reads the next one. */
final class WindowReader {
    private static final Logger LOG = LoggerFactory.getLogger(WindowReader.class);
    private static final int WINDOW_BYTES = 256 * 1024;
    private static final long KEPT_MILLIS = 1000;
    private static final long RETRY_MILLIS = 50;

    private final PartitionRoute.To route;
    private final PartitionLog log;
    private final ShareContext context;
    private final Runnable whenRead;
    private @Nullable ReadWindow window;
    private Loop.@Nullable Alarm expiry;
    private State state = State.IDLE;

    enum State {
        IDLE,
        READING_DISK,
        /** For the object store or for memory, which other partitions must not wait for. */
        WAITING,
        FAILED
    }

    WindowReader(PartitionRoute.To route, ShareContext context, Runnable whenRead) {
        this.route = route;
        this.log = route.log();
        this.context = context;
        this.whenRead = whenRead;
    }

    State state() {
        return state;
    }

    boolean isBusy() {
        return state == State.READING_DISK || state == State.WAITING;
    }

    /** Returns whether the last read failed. The next one tries again. */
    boolean takeFailure() {
        boolean failed = state == State.FAILED;
        state = failed ? State.IDLE : state;
        return failed;
    }

    /** Null while it has yet to be read. */
    @Nullable
    ReadWindow windowAt(long offset, long visibleEndOffset) {
        if (window != null && window.serves(offset, log)) {
            return window;
        }
        drop();
        if (state != State.IDLE) {
            return null;
        }
        Loop loop = route.lane().loop();
        var origin = new ReadWindow.Origin(offset, log.startOffset(), visibleEndOffset, log.fileVersion());
        if (context.readAhead().isOverdrawn()) {
            state = State.WAITING;
            loop.schedule(RETRY_MILLIS, () -> finish(State.IDLE));
            return null;
        }
        SegmentRead read = log.read(offset, visibleEndOffset);
        if (read instanceof FileRead file) {
            readOffLoop(() -> ReadWindow.of(file, WINDOW_BYTES, origin), file.isRemote(), origin);
        } else if (read instanceof MemoryRead memory && memory.firstOffset() < log.startOffset()) {
            BatchHeader cut = memory.firstBatch();
            readOffLoop(() -> ReadWindow.ofRemainder(cut, origin), false, origin);
        } else {
            keep(ReadWindow.of((MemoryRead) read, WINDOW_BYTES, origin));
        }
        return window;
    }

    private void readOffLoop(Callable<ReadWindow> read, boolean isRemote, ReadWindow.Origin origin) {
        state = isRemote ? State.WAITING : State.READING_DISK;
        context.readAhead().acquire(WINDOW_BYTES);
        new BackgroundExecutor(
                        context.fetch().readers().of(isRemote), route.lane().loop())
                .call(
                        read,
                        result -> {
                            context.readAhead().release(WINDOW_BYTES);
                            keep(result);
                            finish(State.IDLE);
                        },
                        failure -> {
                            context.readAhead().release(WINDOW_BYTES);
                            if (!origin.isOutdatedIn(log) && !(failure instanceof StoreUnavailableException)) {
                                LOG.error(
                                        "Cannot read {}-{}: {}",
                                        route.topic().name(),
                                        route.partition().index(),
                                        failure.toString());
                            }
                            finish(origin.isOutdatedIn(log) ? State.IDLE : State.FAILED);
                        });
    }

    private void finish(State next) {
        state = next;
        whenRead.run();
    }

    private void keep(ReadWindow read) {
        window = read;
        context.readAhead().acquire(read.sizeInBytes());
    }

    /** Call it once consumers have had their turn. The rest is kept for a while, if there is room. */
    void afterUse(long nextOffset) {
        if (window != null
                && (!window.serves(nextOffset, log) || context.readAhead().availableBytes() == 0)) {
            drop();
        }
        expireLater();
    }

    void expireLater() {
        if (window != null && expiry == null) {
            expiry = route.lane().loop().schedule(KEPT_MILLIS, this::drop);
        }
    }

    void drop() {
        if (window != null) {
            context.readAhead().release(window.sizeInBytes());
            window = null;
        }
        if (expiry != null) {
            expiry.cancel();
            expiry = null;
        }
    }
}
