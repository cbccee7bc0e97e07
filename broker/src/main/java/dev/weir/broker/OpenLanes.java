package dev.weir.broker;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.shard.Shards;
import dev.weir.log.LaneId;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.Storage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a node's lanes, all at once and each on its shard, and closes them again. */
final class OpenLanes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenLanes.class);

    private final DataDirectory directory;
    private final Storage storage;
    private final Shards shards;
    private final Map<LaneId, CompletableFuture<Lane>> opening = new LinkedHashMap<>();

    OpenLanes(DataDirectory directory, Storage storage, Shards shards) {
        this.directory = directory;
        this.storage = storage;
        this.shards = shards;
    }

    Lane openMetadata() {
        begin(LaneId.METADATA, false);
        return requireNonNull(opening.get(LaneId.METADATA)).join();
    }

    /** A lane that has been used must still be there: starting it afresh would hide the loss. */
    void begin(LaneId lane, boolean hasBeenUsed) {
        opening.put(lane, Lane.open(lane, directory.directoryOf(lane), hasBeenUsed, storage, shards.ownerOf(lane)));
    }

    /** Waits for lanes that have begun to open. A damaged one is left out, so that the others can serve. */
    Map<LaneId, Lane> await(List<LaneId> lanes) {
        Map<LaneId, Lane> online = new HashMap<>();
        for (LaneId lane : lanes) {
            try {
                online.put(lane, requireNonNull(opening.get(lane)).join());
            } catch (CompletionException failure) {
                if (!(failure.getCause() instanceof DamagedFileException damage)) {
                    throw failure;
                }
                LOG.error("{} is offline, and nothing of it has been deleted: {}", lane, damage.getMessage());
            }
        }
        return Map.copyOf(online);
    }

    Path directory() {
        return directory.path();
    }

    @Override
    public void close() {
        CompletableFuture.allOf(opening.values().stream()
                        .map(opened -> opened.thenCompose(OpenLanes::close).exceptionally(neverOpened -> null))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static CompletableFuture<Void> close(Lane lane) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        lane.loop().execute(() -> lane.close(() -> closed.complete(null)));
        return closed;
    }
}
