package dev.weir.tier;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.log.partition.PartitionDescription.Uploaded;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Settings;
import dev.weir.tier.store.DirectoryStore;
import dev.weir.tier.store.MissingObjectException;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A store as a new cluster reads it. It changes nothing in the folders of the clusters that are there. Blocks. */
public final class AdoptionSource implements AutoCloseable {
    private static final int TRIES_TO_READ = 10;
    private static final String FILE = "file://";

    private final ObjectStore store;

    /** The settings must name the store. */
    public AdoptionSource(Settings settings) throws IOException {
        String url = settings.get(TierSettings.CLOUD_STORAGE_URL).orElseThrow();
        if (url.startsWith(FILE) && !Files.isDirectory(Path.of(url.substring(FILE.length())))) {
            throw new IOException("There is no store at " + url);
        }
        store = StoreArchive.storeOf(settings);
    }

    /**
     * The newest description of one partition, or why it cannot be used.
     *
     * @param description without the leading segments whose objects are gone, and null if it is damaged
     * @param vanished how many such segments there were
     */
    public record Found(
            PartitionId partition,
            @Nullable PartitionDescription description,
            int vanished,
            @Nullable String problem) {}

    private record Place(LaneId lane, DescriptionName name) {}

    /** The ids of the clusters that have descriptions. */
    public List<String> clusters() throws IOException {
        List<String> described = new ArrayList<>();
        for (String cluster : StoreDescriptions.lanesIn(store).keySet()) {
            if (!newestOf(cluster).isEmpty()) {
                described.add(cluster);
            }
        }
        return described;
    }

    /** The partitions that have segments in the store, described or not. */
    public Set<PartitionId> partitionsWithObjects(String cluster) throws IOException {
        Set<PartitionId> partitions = new HashSet<>();
        for (LaneId lane : StoreDescriptions.lanesIn(store).getOrDefault(cluster, List.of())) {
            for (String key : store.list(layoutOf(cluster).folderOf(lane))) {
                StoreLayout.nameOf(key).map(ObjectName::place).ifPresent(place -> partitions.add(place.partition()));
            }
        }
        return partitions;
    }

    private StoreLayout layoutOf(String cluster) {
        return new StoreLayout(store, () -> cluster);
    }

    private Map<PartitionId, Place> newestOf(String cluster) throws IOException {
        Map<PartitionId, Place> newest = new HashMap<>();
        var descriptions = new StoreDescriptions(layoutOf(cluster));
        for (LaneId lane : StoreDescriptions.lanesIn(store).getOrDefault(cluster, List.of())) {
            for (DescriptionName name : descriptions.list(lane)) {
                newest.merge(
                        name.partition(),
                        new Place(lane, name),
                        BinaryOperator.maxBy(Comparator.comparing(Place::name, DescriptionName.NEWEST_LAST)));
            }
        }
        return newest;
    }

    /** The cluster may still be running, as in a drill, and then replaces descriptions while they are read. */
    public List<Found> read(String cluster) throws IOException {
        var descriptions = new StoreDescriptions(layoutOf(cluster));
        Map<PartitionId, Found> found = new HashMap<>();
        boolean whole = false;
        for (int tries = 1; !whole; tries++) {
            whole = true;
            for (Place place : newestOf(cluster).values()) {
                PartitionId id = place.name().partition();
                try {
                    if (!found.containsKey(id)) {
                        found.put(id, new Found(id, descriptions.read(place.lane(), place.name()), 0, null));
                    }
                } catch (DamagedFileException damage) {
                    found.put(id, new Found(id, null, 0, String.valueOf(damage.getMessage())));
                } catch (MissingObjectException replaced) {
                    if (tries == TRIES_TO_READ) {
                        throw replaced;
                    }
                    whole = false;
                }
            }
        }
        return heldAgainstObjects(layoutOf(cluster), found.values());
    }

    /** Objects go from the start of a partition, and may go a moment before its description says so. Any other gap is damage. */
    private List<Found> heldAgainstObjects(StoreLayout bucket, Collection<Found> all) throws IOException {
        Map<LaneId, Set<String>> keys = new HashMap<>();
        List<Found> checked = new ArrayList<>();
        for (Found found : all) {
            PartitionDescription description = found.description();
            int vanished = 0;
            boolean begun = false;
            String problem = found.problem();
            for (Uploaded segment : description == null ? List.<Uploaded>of() : description.segments()) {
                LaneId lane = segment.object().lane();
                if (!keys.containsKey(lane)) {
                    keys.put(lane, new HashSet<>(store.list(bucket.folderOf(lane))));
                }
                if (requireNonNull(keys.get(lane)).contains(bucket.keyOf(segment.object()))) {
                    begun = true;
                } else if (begun) {
                    problem = bucket.urlOf(segment.object()) + " is missing";
                } else {
                    vanished++;
                }
            }
            checked.add(new Found(
                    found.partition(),
                    description == null ? null : description.withoutFirst(vanished),
                    vanished,
                    problem));
        }
        return checked;
    }

    /**
     * Does nothing if the copy is there. Safe to use from several threads.
     *
     * @param scratch a directory for the object on its way, since a store may read what it is given more than once
     */
    public void copy(String fromCluster, ArchivedObject original, String toCluster, ArchivedObject copy, Path scratch)
            throws IOException {
        StoreLayout from = layoutOf(fromCluster);
        StoreLayout to = layoutOf(toCluster);
        long size = BlockFormat.storedBytesOf(original);
        if (has(to.keyOf(copy), size)) {
            return;
        }
        Path file = scratch.resolve(copy.name().toString());
        try {
            try (InputStream in = store.get(from.keyOf(original), 0, size)) {
                if (Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING) != size) {
                    throw new IOException(from.urlOf(original) + " is damaged: it has fewer than " + size + " bytes");
                }
            }
            store.put(to.keyOf(copy), new FileBody(file, size), () -> false);
            to.confirm(copy);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private boolean has(String key, long size) throws IOException {
        try {
            return store.sizeOf(key) == size;
        } catch (MissingObjectException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        store.close();
    }

    private record FileBody(Path file, long size) implements ObjectStore.Body {
        @Override
        public InputStream open(long position, long length) {
            try {
                return DirectoryStore.rangeOf(file, position, length);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
