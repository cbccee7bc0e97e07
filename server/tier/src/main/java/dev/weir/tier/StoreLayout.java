package dev.weir.tier;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where a cluster's objects lie in a store. Clusters can share one, since each has a folder of its own.
 *
 * @param clusterId it is not settled until the node has joined its cluster
 */
record StoreLayout(ObjectStore store, Supplier<String> clusterId) {
    private static final String PROBES = "probes/";

    String folderOf(LaneId lane) {
        return clusterId.get() + "/" + lane.number() + "/";
    }

    String keyOf(ArchivedObject object) {
        return folderOf(object.lane()) + object.name();
    }

    String urlOf(ArchivedObject object) {
        return store.urlOf(keyOf(object));
    }

    static Optional<ObjectName> nameOf(String key) {
        return ObjectName.parse(key.substring(key.lastIndexOf('/') + 1));
    }

    void confirm(ArchivedObject object) throws IOException {
        long size = store.sizeOf(keyOf(object));
        if (size != BlockFormat.storedBytesOf(object)) {
            throw new IOException("%s is damaged: it has %d bytes of %d"
                    .formatted(urlOf(object), size, BlockFormat.storedBytesOf(object)));
        }
    }

    /** Makes every kind of call that the node will need. */
    void probe(long directoryId) throws IOException {
        String key = PROBES + Long.toHexString(directoryId);
        ArchivedObject probe = new ArchivedObject(LaneId.METADATA, new ObjectName("probe", 1), 1, 0);
        // Some services would create a misspelt bucket on the first write.
        store.list(PROBES);
        store.put(key, new BlockFormat.Encoding(probe, (into, position) -> into.put((byte) 0)), () -> false);
        try (InputStream stored = store.get(key, 0, 1)) {
            stored.readAllBytes();
        }
        store.abandonPuts(PROBES, key::equals);
        store.delete(List.of(key));
    }
}
