package dev.weir.broker;

import dev.weir.broker.produce.RegisteredIds;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DataDirectory;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one broker needs to start.
 *
 * @param listen port 0 picks a free port
 * @param advertise the address that clients are told to use, or null to derive it from {@code listen}
 * @param liveSettings values for the {@link NodeSettings}
 */
public record BrokerConfig(
        Path dataDir,
        Endpoint listen,
        @Nullable Endpoint advertise,
        LiveSettings liveSettings,
        ArchiveOpener archive,
        RegisteredIds schemas) {
    public BrokerConfig(
            Path dataDir, Endpoint listen, @Nullable Endpoint advertise, Settings settings, ArchiveOpener archive) {
        this(dataDir, listen, advertise, new LiveSettings(settings), archive, RegisteredIds.NONE);
    }

    public BrokerConfig(Path dataDir, Endpoint listen, @Nullable Endpoint advertise, Settings settings) {
        this(dataDir, listen, advertise, settings, directory -> null);
    }

    /** As they were given at the start. */
    public Settings settings() {
        return liveSettings.initial();
    }

    /** Blocks. */
    public interface ArchiveOpener {
        /** Returns null for a node with no object store. The broker closes the archive. */
        @Nullable
        SegmentArchive open(DataDirectory directory) throws IOException;
    }
}
