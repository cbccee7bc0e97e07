package dev.weir.tier;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.OffloadExecutor;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Settings;
import dev.weir.tier.store.DirectoryStore;
import dev.weir.tier.store.ObjectStore;
import dev.weir.tier.store.S3Store;
import dev.weir.tier.store.StoreException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's {@link SegmentArchive}, in the object store that its settings name. */
public final class StoreArchive implements SegmentArchive {
    private static final Logger LOG = LoggerFactory.getLogger(StoreArchive.class);
    private static final String CACHE_FILE = "cache";
    private static final int UPLOADERS = 4;
    private static final int READERS = 16;
    private static final int READERS_AHEAD = 4;
    private static final int CLERKS = 4;
    private static final int IDLE_SECONDS = 60;
    private static final int FIRST_PROBE_SECONDS = 15;
    private static final int STOP_MILLIS = 1000;

    private final List<ExecutorService> pools = new ArrayList<>();
    private final Executor uploaders = pool("upload", UPLOADERS);
    private final Executor readers = pool("read", READERS);
    private final Executor clerks = pool("clerk", CLERKS);
    private final AtomicLong uploadedBytes = new AtomicLong();
    private final Set<String> uploading = ConcurrentHashMap.newKeySet();
    private final StoreLayout bucket;
    private final StoreOwner owner;
    private final StoreDescriptions descriptions;
    private final ForeignLanes foreignLanes;

    private final SlotFile cacheFile;
    private final StoreHealth health;
    private final BlockDownloader downloads;
    private volatile long orphanAgeMillis;
    private volatile boolean closed;

    StoreArchive(ObjectStore store, DataDirectory directory, long cacheBytes, long floorBytes, long orphanAgeMillis)
            throws IOException {
        this.orphanAgeMillis = orphanAgeMillis;
        bucket = new StoreLayout(store, directory::clusterId);
        owner = new StoreOwner(bucket, directory);
        descriptions = new StoreDescriptions(bucket);
        foreignLanes = new ForeignLanes(store.urlOf(""));
        cacheFile = new SlotFile(directory.path().resolve(CACHE_FILE), cacheBytes, floorBytes);
        var timer = new ScheduledThreadPoolExecutor(1, threadsFor("probe"), new ThreadPoolExecutor.DiscardPolicy());
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        pools.add(timer);
        health = new StoreHealth(() -> bucket.probe(directory.directoryId()), timer);
        downloads = new BlockDownloader(
                bucket, cacheFile, health, pool("download", READERS), pool("ahead", READERS_AHEAD), System::nanoTime);
    }

    /** Throws if the store refuses this node. One that is only down or slow is logged, since it may come back. */
    public static StoreArchive open(Settings settings, DataDirectory directory) throws IOException {
        try {
            StoreArchive archive = new StoreArchive(
                    storeOf(settings),
                    directory,
                    settings.get(TierSettings.CLOUD_STORAGE_CACHE_BYTES),
                    settings.get(NodeSettings.STORAGE_MIN_FREE_BYTES),
                    settings.get(TierSettings.CLOUD_STORAGE_ORPHAN_AGE_MS));
            archive.probeAtStart(directory.directoryId());
            return archive;
        } catch (StoreException refusal) {
            throw doesNotWork(settings, refusal);
        }
    }

    /** Takes up the dynamic settings. */
    public void reconfigure(Settings settings) {
        orphanAgeMillis = settings.get(TierSettings.CLOUD_STORAGE_ORPHAN_AGE_MS);
        cacheFile.setFloorBytes(settings.get(NodeSettings.STORAGE_MIN_FREE_BYTES));
    }

    /** Makes this directory, and the other nodes of its cluster, the owners of whatever the store holds for that cluster. */
    public static void takeOver(Settings settings, DataDirectory directory) throws IOException {
        try (ObjectStore store = storeOf(settings)) {
            new StoreOwner(new StoreLayout(store, directory::clusterId), directory).takeOver();
        } catch (StoreException failure) {
            throw doesNotWork(settings, failure);
        }
    }

    static ObjectStore storeOf(Settings settings) throws IOException {
        String url = settings.get(TierSettings.CLOUD_STORAGE_URL).orElseThrow();
        String place = url.substring(url.indexOf("://") + "://".length());
        return url.startsWith("s3:")
                ? S3Store.open(
                        place,
                        settings.get(TierSettings.CLOUD_STORAGE_ENDPOINT),
                        settings.get(TierSettings.CLOUD_STORAGE_REGION))
                : new DirectoryStore(Path.of(place));
    }

    private static IOException doesNotWork(Settings settings, StoreException cause) {
        String url = settings.get(TierSettings.CLOUD_STORAGE_URL).orElseThrow();
        return new IOException(
                "%s=%s does not work: %s".formatted(TierSettings.CLOUD_STORAGE_URL, url, cause.getMessage()), cause);
    }

    private void probeAtStart(long directoryId) throws StoreException {
        CompletableFuture<Optional<Throwable>> probed = new CompletableFuture<>();
        new OffloadExecutor(clerks, Runnable::run)
                .run(
                        () -> bucket.probe(directoryId),
                        () -> probed.complete(Optional.empty()),
                        cause -> probed.complete(Optional.of(cause)));
        var silence =
                new StoreException(StoreException.Reason.SLOW, "no answer in " + FIRST_PROBE_SECONDS + " s", null);
        Throwable failure = probed.completeOnTimeout(Optional.of(silence), FIRST_PROBE_SECONDS, TimeUnit.SECONDS)
                .join()
                .orElse(null);
        if (failure instanceof StoreException fault && fault.reason() != StoreException.Reason.REFUSED) {
            health.failed(fault);
        } else if (failure != null) {
            close();
            throw new StoreException(StoreException.Reason.REFUSED, String.valueOf(failure.getMessage()), failure);
        }
    }

    /** Each lane and each request has only a few jobs at a time, which bounds the queues. */
    private Executor pool(String job, int size) {
        var pool = new ThreadPoolExecutor(
                size,
                size,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                threadsFor(job),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        pools.add(pool);
        return pool;
    }

    private static ThreadFactory threadsFor(String job) {
        return new DefaultThreadFactory("weir-tier-" + job, true);
    }

    @Override
    public void upload(ArchivedObject object, Content content, BooleanSupplier cancelled) throws IOException {
        AtomicReference<@Nullable IOException> ownFault = new AtomicReference<>();
        Content watched = (into, position) -> {
            try {
                content.read(into, position);
            } catch (IOException failure) {
                ownFault.set(failure);
                throw failure;
            }
        };
        String key = bucket.keyOf(object);
        uploading.add(key);
        try {
            bucket.store()
                    .put(key, new BlockFormat.Encoding(object, watched), () -> closed || cancelled.getAsBoolean());
            bucket.confirm(object);
        } catch (IOException failure) {
            // The store reports a failure of this node's disk as its own.
            IOException own = ownFault.get();
            throw own != null
                    ? own
                    : health.failed(
                            failure instanceof StoreException fault
                                    ? fault
                                    : new StoreException(
                                            StoreException.Reason.DOWN,
                                            "after its upload, " + failure.getMessage(),
                                            failure));
        } finally {
            uploading.remove(key);
        }
        uploadedBytes.addAndGet(BlockFormat.storedBytesOf(object));
    }

    @Override
    public void confirm(ArchivedObject object) throws IOException {
        runNotingHealth(() -> bucket.confirm(object));
    }

    @Override
    public void read(ArchivedObject object, ByteBuffer into, long position) throws IOException {
        downloads.read(object, into, position);
    }

    @Override
    public void readAhead(ArchivedObject object, long position) {
        downloads.readAhead(object, position);
    }

    @Override
    public List<ObjectName> list(LaneId lane) throws IOException {
        List<ObjectName> names = new ArrayList<>();
        runNotingHealth(() -> bucket.store()
                .list(bucket.folderOf(lane))
                .forEach(key -> StoreLayout.nameOf(key).ifPresent(names::add)));
        return names;
    }

    @Override
    public void delete(LaneId lane, List<ObjectName> names) throws IOException {
        runNotingHealth(() -> bucket.store()
                .delete(names.stream().map(name -> bucket.folderOf(lane) + name).toList()));
    }

    @Override
    public List<DescriptionName> listDescriptions(LaneId lane) throws IOException {
        List<DescriptionName> names = new ArrayList<>();
        runNotingHealth(() -> names.addAll(descriptions.list(lane)));
        return names;
    }

    @Override
    public void putDescription(LaneId lane, DescriptionName name, byte[] content) throws IOException {
        runNotingHealth(() -> descriptions.put(lane, name, content));
    }

    @Override
    public void deleteDescriptions(LaneId lane, List<DescriptionName> names) throws IOException {
        runNotingHealth(() -> descriptions.delete(lane, names));
    }

    @Override
    public void abandonUploads(LaneId lane, int term) throws IOException {
        runNotingHealth(() -> bucket.store()
                .abandonPuts(
                        bucket.folderOf(lane),
                        key -> StoreLayout.nameOf(key)
                                .filter(name -> name.term() <= term && !uploading.contains(key))
                                .isPresent()));
    }

    @Override
    public void expectObjects(LaneId lane, boolean any) {
        owner.expectObjects(lane, any);
    }

    @Override
    public Marking readMark(LaneId lane) throws IOException {
        try {
            return owner.readMark(lane);
        } catch (StoreException failure) {
            throw health.failed(failure);
        }
    }

    @Override
    public void writeMark(LaneId lane, StoreMark mark) throws IOException {
        runNotingHealth(() -> owner.writeMark(lane, mark));
    }

    @Override
    public void noteForeign(LaneId lane, @Nullable String reason) {
        foreignLanes.update(lane, reason);
    }

    /** Whether any lane has found that the store is not its own. */
    public boolean isForeign() {
        return !foreignLanes.isEmpty();
    }

    @Override
    public long orphanAgeMillis() {
        return orphanAgeMillis;
    }

    private void runNotingHealth(BackgroundExecutor.Job call) throws IOException {
        try {
            call.run();
        } catch (StoreException failure) {
            throw health.failed(failure);
        }
    }

    @Override
    public Executor uploadThreads() {
        return uploaders;
    }

    @Override
    public Executor readThreads() {
        return readers;
    }

    @Override
    public Executor maintenanceThreads() {
        return clerks;
    }

    public StoreHealth health() {
        return health;
    }

    public long uploadedBytes() {
        return uploadedBytes.get();
    }

    public long downloadedBytes() {
        return downloads.downloadedBytes();
    }

    /** It does not wait for a store that is silent, and interrupts nothing, since that would close a segment's file. */
    @Override
    public void close() {
        closed = true;
        pools.forEach(ExecutorService::shutdown);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STOP_MILLIS);
        try (cacheFile) {
            for (ExecutorService pool : pools) {
                pool.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (IOException failure) {
            LOG.warn("Cannot remove the cache: {}", failure.getMessage());
        }
        bucket.store().close();
    }
}
