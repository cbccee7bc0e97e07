package dev.weir.log.sim;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.archive.StoreUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** An archive in memory, which outlives its node and can fail, also after it has done what was asked. */
public final class FakeArchive implements SegmentArchive {
    public static final int ORPHAN_AGE_SECONDS = 100;

    private final Map<ArchivedObject, byte[]> objects = new HashMap<>();
    private final Map<LaneId, Map<DescriptionName, byte[]>> descriptions = new HashMap<>();
    private final Map<LaneId, StoreMark> marks = new HashMap<>();
    private final Map<LaneId, String> objections = new HashMap<>();
    private final Executor threads;
    private boolean takenOver;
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

    /** Makes it hold what the other holds. */
    public synchronized void copyFrom(FakeArchive other) {
        wipe();
        objects.putAll(other.objects);
        marks.putAll(other.marks);
    }

    /** As when its mount is absent. */
    public synchronized void wipe() {
        objects.clear();
        marks.clear();
    }

    /** Makes it a store that an earlier version wrote. */
    public synchronized void removeMarks() {
        marks.clear();
    }

    public synchronized void takeOver() {
        marks.clear();
        takenOver = true;
    }

    /** Why the lane leaves the store alone, or null. */
    public synchronized String objectionOf(LaneId lane) {
        return objections.get(lane);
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

    /** A live view. */
    public synchronized Map<DescriptionName, byte[]> descriptionsOf(LaneId lane) {
        return descriptions.computeIfAbsent(lane, unused -> new LinkedHashMap<>());
    }

    @Override
    public synchronized List<DescriptionName> listDescriptions(LaneId lane) throws IOException {
        mayFail();
        return List.copyOf(descriptionsOf(lane).keySet());
    }

    @Override
    public synchronized void putDescription(LaneId lane, DescriptionName name, byte[] content) throws IOException {
        mayFail();
        descriptionsOf(lane).put(name, content);
        mayFail();
    }

    @Override
    public synchronized void deleteDescriptions(LaneId lane, List<DescriptionName> names) throws IOException {
        mayFail();
        names.forEach(descriptionsOf(lane)::remove);
    }

    @Override
    public void abandonUploads(LaneId lane, int term) {}

    @Override
    public void expectObjects(LaneId lane, boolean any) {}

    @Override
    public synchronized Marking readMark(LaneId lane) throws IOException {
        mayFail();
        return new Marking(marks.get(lane), takenOver);
    }

    @Override
    public synchronized void writeMark(LaneId lane, StoreMark mark) throws IOException {
        mayFail();
        marks.merge(lane, mark, (old, next) -> next.sequence() > old.sequence() ? next : old);
        mayFail();
    }

    @Override
    public synchronized void noteForeign(LaneId lane, String reason) {
        objections.put(lane, reason);
    }

    @Override
    public long orphanAgeMillis() {
        return ORPHAN_AGE_SECONDS * 1000L;
    }

    @Override
    public Executor uploadThreads() {
        return threads;
    }

    @Override
    public Executor readThreads() {
        return job -> readers.execute(job);
    }

    @Override
    public Executor maintenanceThreads() {
        return threads;
    }

    @Override
    public void close() {}
}
