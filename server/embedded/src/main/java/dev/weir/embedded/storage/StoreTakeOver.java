package dev.weir.embedded.storage;

import dev.weir.log.disk.DataDirectory;
import dev.weir.settings.Settings;
import dev.weir.tier.StoreArchive;
import java.io.IOException;
import java.nio.file.Path;

/** Makes the data directory of a stopped node the owner of its cluster's objects. It deletes none of them. */
public final class StoreTakeOver {
    private StoreTakeOver() {}

    /** The settings must name the store. */
    public static void run(Path dataDir, Settings settings) throws IOException {
        int nodeId;
        // Opening it to write would found a new node in any directory.
        try (DataDirectory existing = DataDirectory.openToRead(dataDir)) {
            nodeId = existing.nodeId();
        }
        try (DataDirectory directory = DataDirectory.open(dataDir, nodeId)) {
            StoreArchive.takeOver(settings, directory);
        }
    }
}
