package dev.weir.tier;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.tier.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads objects through the cache: by ranges, ahead of a sequential reader, and with every block checked. */
final class BlockDownloader {
    private static final int BLOCKS_PER_REQUEST = 4;
    private static final int REQUESTS_AHEAD = 4;
    private static final int MOST_QUEUED_REQUESTS = 16;
    private static final int PATIENCE_SECONDS = 5;
    /** After a failure, reads fail at once for this long, so that they do not each wait for a store that is down. */
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final StoreLayout bucket;
    private final SlotFile file;
    private final LongSupplier clockNanos;
    private final BlockCache cache;
    private final StoreHealth health;
    private final Executor urgent;
    private final Executor ahead;
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicLong downloadedBytes = new AtomicLong();
    private final Queue<byte[]> buffers = new ArrayBlockingQueue<>(REQUESTS_AHEAD);
    private volatile @Nullable Outage outage;

    BlockDownloader(
            StoreLayout bucket,
            SlotFile file,
            StoreHealth health,
            Executor urgent,
            Executor ahead,
            LongSupplier clockNanos) {
        this.bucket = bucket;
        this.file = file;
        this.clockNanos = clockNanos;
        this.health = health;
        this.urgent = urgent;
        this.ahead = ahead;
        cache = new BlockCache(file, clockNanos);
    }

    long downloadedBytes() {
        return downloadedBytes.get();
    }

    void read(ArchivedObject object, ByteBuffer into, long position) throws IOException {
        for (long next = position; into.hasRemaining(); ) {
            int within = (int) (next % BlockFormat.CONTENT_BYTES);
            int length = Math.min(into.remaining(), BlockFormat.CONTENT_BYTES - within);
            BlockCache.Block block = cache.pin(
                    object,
                    (int) (next / BlockFormat.CONTENT_BYTES),
                    missing -> urgent.execute(() -> download(List.of(missing))));
            try {
                file.read(await(block), within, into.slice(into.position(), length));
            } finally {
                cache.unpin(block);
            }
            into.position(into.position() + length);
            next += length;
        }
    }

    /** Gives up only when no download at all is making headway. */
    private int await(BlockCache.Block block) throws IOException {
        while (true) {
            long before = downloadedBytes.get();
            if (!block.slot.isDone()) {
                requireNoOutage();
            }
            try {
                return block.slot.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            } catch (ExecutionException failure) {
                throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure.getCause());
            } catch (TimeoutException late) {
                if (downloadedBytes.get() == before) {
                    String silence =
                            "nothing of %s came in %d s".formatted(bucket.urlOf(block.object()), PATIENCE_SECONDS);
                    throw failed(new StoreException(StoreException.Reason.SLOW, silence, late));
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    private void requireNoOutage() throws StoreUnavailableException {
        Outage last = outage;
        if (last != null && clockNanos.getAsLong() - last.atNanos() < REST_NANOS) {
            throw new StoreUnavailableException(last.message(), null);
        }
    }

    private StoreUnavailableException failed(StoreException failure) {
        outage = new Outage(clockNanos.getAsLong(), String.valueOf(failure.getMessage()));
        return health.failed(failure);
    }

    /** Requests cover whole groups of blocks, so that a reader's every step does not make a small one. */
    void readAhead(ArchivedObject object, long position) {
        int first = (int) (position / BlockFormat.CONTENT_BYTES);
        int end = Math.min(
                BlockFormat.countOf(object), (first / BLOCKS_PER_REQUEST + REQUESTS_AHEAD) * BLOCKS_PER_REQUEST);
        for (int from = first; from < end && queued.get() < MOST_QUEUED_REQUESTS; ) {
            int to = Math.min(end, (from / BLOCKS_PER_REQUEST + 1) * BLOCKS_PER_REQUEST);
            List<BlockCache.Block> run = cache.claim(object, from, to);
            if (!run.isEmpty()) {
                queued.incrementAndGet();
                ahead.execute(() -> {
                    queued.decrementAndGet();
                    download(run);
                });
            }
            from = to;
        }
    }

    private void download(List<BlockCache.Block> run) {
        try {
            requireNoOutage();
            transfer(run);
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            Throwable cause = failure instanceof StoreException fault ? failed(fault) : failure;
            run.forEach(block -> cache.fail(block, cause));
        }
    }

    private void transfer(List<BlockCache.Block> run) throws IOException {
        ArchivedObject object = run.get(0).object();
        long start = (long) run.get(0).number() * BlockFormat.STORED_BYTES;
        long length = Math.min((long) run.size() * BlockFormat.STORED_BYTES, BlockFormat.storedBytesOf(object) - start);
        byte[] buffer = Objects.requireNonNullElseGet(buffers.poll(), () -> new byte[BlockFormat.STORED_BYTES]);
        try (InputStream in = bucket.store().get(bucket.keyOf(object), start, length)) {
            for (BlockCache.Block block : run) {
                int contentBytes = BlockFormat.contentBytesOf(object, block.number());
                int count = readFrom(in, buffer, contentBytes + Integer.BYTES, object);
                downloadedBytes.addAndGet(count);
                if (count < contentBytes + Integer.BYTES) {
                    // Either the object is short, which this reports, or the connection broke.
                    bucket.confirm(object);
                    throw new StoreException(
                            StoreException.Reason.DOWN, "the download of " + bucket.urlOf(object) + " broke off", null);
                }
                if (BlockFormat.isSound(object, block.number(), buffer)) {
                    cache.fill(block, ByteBuffer.wrap(buffer, 0, contentBytes));
                } else {
                    cache.fail(
                            block,
                            new IOException("%s is damaged: the block at byte %d fails its checksum"
                                    .formatted(
                                            bucket.urlOf(object), (long) block.number() * BlockFormat.STORED_BYTES)));
                }
            }
        } finally {
            buffers.offer(buffer);
        }
    }

    private int readFrom(InputStream in, byte[] buffer, int length, ArchivedObject object) throws StoreException {
        try {
            return in.readNBytes(buffer, 0, length);
        } catch (IOException failure) {
            throw new StoreException(
                    failure instanceof SocketTimeoutException ? StoreException.Reason.SLOW : StoreException.Reason.DOWN,
                    "cannot read " + bucket.urlOf(object) + ": " + failure.getMessage(),
                    failure);
        }
    }

    private record Outage(long atNanos, String message) {}
}
