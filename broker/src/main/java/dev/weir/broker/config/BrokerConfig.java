package dev.weir.broker.config;

import dev.weir.settings.Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one broker needs to start.
 *
 * @param listen port 0 picks a free port
 * @param advertise the address that clients are told to use, or null to derive it from {@code listen}
 * @param settings values for the {@link NodeSettings}
 */
public record BrokerConfig(
        Path dataDir, Endpoint listen, @Nullable Endpoint advertise, Settings settings) {}
