package dev.weir.tier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ForeignStoreException;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.disk.DataDirectory;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * What a store says of the data directories that own it, and of how far their lanes have come. It is all in the names of small
 * objects, so one listing reads it, and a write that lands late replaces nothing. Blocks.
 */
final class StoreOwner {
    private static final String TAKEN_OVER = "taken-over";
    private static final Pattern MARK = Pattern.compile("\\p{XDigit}{16}-\\p{XDigit}{16}");
    private static final HexFormat HEX = HexFormat.of();

    private final StoreLayout bucket;
    private final DataDirectory directory;
    private final long place;
    private final Set<LaneId> lanesWithObjects = ConcurrentHashMap.newKeySet();

    StoreOwner(StoreLayout bucket, DataDirectory directory) throws IOException {
        this.bucket = bucket;
        this.directory = directory;
        // A copy has every byte of its original, and differs only in where those are. The lock file is never replaced.
        Path lock = directory.lockFile();
        boolean hasInodes = lock.getFileSystem().supportedFileAttributeViews().contains("unix");
        long inode = hasInodes ? (Long) Files.getAttribute(lock, "unix:ino") : 0;
        // A snapshot of the file system keeps the inode, but is mounted elsewhere.
        place = inode ^ ((long) directory.path().toString().hashCode() << 32);
    }

    private String folder() {
        return directory.clusterId() + "/owner/";
    }

    private String directoryPrefix() {
        return folder() + "directory-" + HEX.toHexDigits(directory.directoryId()) + "-";
    }

    private String ownKey() {
        return directoryPrefix() + HEX.toHexDigits(place);
    }

    private String markPrefix(LaneId lane) {
        return folder() + "lane-" + lane.number() + "-";
    }

    private String keyOf(LaneId lane, StoreMark mark) {
        return markPrefix(lane) + HEX.toHexDigits(mark.sequence()) + "-" + HEX.toHexDigits(mark.token());
    }

    void expectObjects(LaneId lane, boolean any) {
        if (any) {
            lanesWithObjects.add(lane);
        } else {
            lanesWithObjects.remove(lane);
        }
    }

    /** A further node of the cluster signs the store here. The first does so only once a lane has found the store to be its own. */
    SegmentArchive.Marking readMark(LaneId lane) throws IOException {
        List<String> keys = bucket.store().list(folder());
        if (keys.stream().anyMatch(key -> key.startsWith(directoryPrefix()) && !key.equals(ownKey()))) {
            throw new ForeignStoreException(
                    directory.path() + " is a copy of the data directory that owns it, or has been moved or restored.");
        }
        if (keys.isEmpty() && lacksEveryObject()) {
            throw new ForeignStoreException(
                    "it has none of this node's objects. Is it mounted, and is it the right one?");
        }
        if (!keys.isEmpty() && !keys.contains(ownKey())) {
            write(ownKey());
        }
        List<StoreMark> marks = marksIn(keys, lane);
        return new SegmentArchive.Marking(
                marks.isEmpty() ? null : marks.get(marks.size() - 1), keys.contains(folder() + TAKEN_OVER));
    }

    private boolean lacksEveryObject() throws IOException {
        List<LaneId> lanes = List.copyOf(lanesWithObjects);
        for (LaneId lane : lanes) {
            if (!bucket.store().list(bucket.folderOf(lane)).isEmpty()) {
                return false;
            }
        }
        return !lanes.isEmpty();
    }

    /** Oldest first. */
    private List<StoreMark> marksIn(List<String> keys, LaneId lane) {
        String prefix = markPrefix(lane);
        return keys.stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> key.substring(prefix.length()))
                .filter(MARK.asMatchPredicate())
                .map(name -> new StoreMark(
                        HexFormat.fromHexDigitsToLong(name, 0, 16), HexFormat.fromHexDigitsToLong(name, 17, 33)))
                .sorted(Comparator.comparingLong(StoreMark::sequence).thenComparingLong(StoreMark::token))
                .toList();
    }

    /** The mark before it stays too, or a listing that is under way could miss both. */
    void writeMark(LaneId lane, StoreMark mark) throws IOException {
        List<String> keys = bucket.store().list(folder());
        if (!keys.contains(ownKey())) {
            write(ownKey());
        }
        write(keyOf(lane, mark));
        List<StoreMark> marks = marksIn(keys, lane);
        bucket.store()
                .delete(marks.subList(0, Math.max(0, marks.size() - 1)).stream()
                        .map(old -> keyOf(lane, old))
                        .toList());
    }

    /** This directory's signature comes first, so that its original is shut out before the marks go. */
    void takeOver() throws IOException {
        List<String> kept = List.of(ownKey(), folder() + TAKEN_OVER);
        for (String key : kept) {
            write(key);
        }
        bucket.store()
                .delete(bucket.store().list(folder()).stream()
                        .filter(key -> !kept.contains(key))
                        .toList());
    }

    /** The content is only for whoever looks into the store. */
    private void write(String key) throws IOException {
        byte[] text =
                "node %d, %s\n".formatted(directory.nodeId(), directory.path()).getBytes(UTF_8);
        bucket.store().put(key, ObjectStore.Body.of(text), () -> false);
    }
}
