package dev.weir.tier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.LaneId;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.partition.DescriptionFormat;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where one cluster's descriptions lie in a store, and the index by which another cluster finds them. Blocks. */
final class StoreDescriptions {
    private static final String INDEX = "clusters/";
    private static final Pattern INDEX_ENTRY = Pattern.compile(INDEX + "([\\w-]+)\\.(\\d{1,9})");

    private final StoreLayout bucket;

    /** The lanes that have been entered since they were last listed, so that an entry which has vanished comes back. */
    private final Set<LaneId> indexed = ConcurrentHashMap.newKeySet();

    StoreDescriptions(StoreLayout bucket) {
        this.bucket = bucket;
    }

    /** The lanes that have ever had descriptions, by cluster id. A store lists no folders, so only the index can tell. */
    static SortedMap<String, List<LaneId>> lanesIn(ObjectStore store) throws IOException {
        SortedMap<String, List<LaneId>> lanes = new TreeMap<>();
        for (String key : store.list(INDEX)) {
            Matcher parts = INDEX_ENTRY.matcher(key);
            if (parts.matches()) {
                lanes.computeIfAbsent(parts.group(1), unused -> new ArrayList<>())
                        .add(new LaneId(Integer.parseInt(parts.group(2))));
            }
        }
        return lanes;
    }

    private String folderOf(LaneId lane) {
        return bucket.clusterId().get() + "/descriptions/" + lane.number() + "/";
    }

    List<DescriptionName> list(LaneId lane) throws IOException {
        String folder = folderOf(lane);
        indexed.remove(lane);
        return bucket.store().list(folder).stream()
                .flatMap(key -> DescriptionName.parse(key.substring(folder.length())).stream())
                .toList();
    }

    void put(LaneId lane, DescriptionName name, byte[] content) throws IOException {
        if (!indexed.contains(lane)) {
            put(
                    INDEX + bucket.clusterId().get() + "." + lane.number(),
                    "This lane describes its partitions.\n".getBytes(UTF_8));
            indexed.add(lane);
        }
        put(folderOf(lane) + name, content);
    }

    private void put(String key, byte[] content) throws IOException {
        bucket.store().put(key, ObjectStore.Body.of(content), () -> false);
    }

    /** Throws {@link MissingObjectException} if a newer one has taken its place. */
    PartitionDescription read(LaneId lane, DescriptionName name) throws IOException {
        String key = folderOf(lane) + name;
        try (InputStream in =
                bucket.store().get(key, 0, Math.max(1, bucket.store().sizeOf(key)))) {
            return DescriptionFormat.decode(in.readAllBytes(), lane, key);
        }
    }

    void delete(LaneId lane, List<DescriptionName> names) throws IOException {
        if (!names.isEmpty()) {
            bucket.store()
                    .delete(names.stream().map(name -> folderOf(lane) + name).toList());
        }
    }
}
