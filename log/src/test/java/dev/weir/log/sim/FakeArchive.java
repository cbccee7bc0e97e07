package dev.weir.log.sim;

import dev.weir.log.LaneId;
import dev.weir.log.archive.Archive;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.StoreUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** An archive in memory, which outlives its node and can fail, also after it has done what was asked. */
public final class FakeArchive implements Archive {
    private final Map<ArchivedObject, byte[]> objects = new HashMap<>();
    private final Executor threads;
    private volatile Executor readers;
    private volatile BooleanSupplier fails = () -> false;

    public FakeArchive(Executor threads) {
        this.threads = threads;
        readers = threads;
    }

    public void failWhen(BooleanSupplier condition) {
        fails = condition;
    }

    public void readOn(Executor executor) {
        readers = executor;
    }

    public synchronized List<ObjectName> names() {
        return objects.keySet().stream().map(ArchivedObject::name).toList();
    }

    public synchronized void plant(LaneId lane, ObjectName name) {
        objects.put(new ArchivedObject(lane, name, 0, 0), new byte[0]);
    }

    private void mayFail() throws StoreUnavailableException {
        if (fails.getAsBoolean()) {
            throw new StoreUnavailableException("the store is down", null);
        }
    }

    @Override
    public synchronized void upload(ArchivedObject object, Content content, BooleanSupplier cancelled)
            throws IOException {
        mayFail();
        ByteBuffer bytes = ByteBuffer.allocate((int) object.contentBytes());
        content.read(bytes, 0);
        objects.put(object, bytes.array());
        mayFail();
    }

    @Override
    public synchronized void confirm(ArchivedObject object) throws IOException {
        mayFail();
        if (!objects.containsKey(object)) {
            throw new IOException(object.name() + " is missing");
        }
    }

    @Override
    public synchronized void read(ArchivedObject object, ByteBuffer into, long position) throws IOException {
        confirm(object);
        into.put(objects.get(object), (int) position, into.remaining());
    }

    @Override
    public void readAhead(ArchivedObject object, long position) {}

    @Override
    public synchronized List<ObjectName> list(LaneId lane) throws IOException {
        mayFail();
        return objects.keySet().stream()
                .filter(object -> object.lane().equals(lane))
                .map(ArchivedObject::name)
                .toList();
    }

    @Override
    public synchronized void delete(LaneId lane, List<ObjectName> names) throws IOException {
        mayFail();
        objects.keySet().removeIf(object -> object.lane().equals(lane) && names.contains(object.name()));
    }

    @Override
    public void abandonUploads(LaneId lane, int term) {}

    @Override
    public Executor uploaders() {
        return threads;
    }

    @Override
    public Executor readers() {
        return job -> readers.execute(job);
    }

    @Override
    public Executor clerks() {
        return threads;
    }

    @Override
    public void close() {}
}
