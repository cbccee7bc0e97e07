package dev.weir.broker.fetch;

import dev.weir.nodesettings.FetchReadStrategy;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;

/**
 * How this node serves fetches.
 *
 * @param debounceMillis the delay before a fetch starts when debouncing, and the period when polling
 * @param maxBytes caps every response
 */
public record FetchOptions(FetchReadStrategy strategy, int debounceMillis, int maxBytes, int sessionSlots) {
    public static FetchOptions from(Settings settings) {
        return new FetchOptions(
                settings.get(NodeSettings.FETCH_READ_STRATEGY),
                settings.get(NodeSettings.FETCH_READS_DEBOUNCE_TIMEOUT),
                settings.get(NodeSettings.FETCH_MAX_BYTES),
                settings.get(NodeSettings.FETCH_SESSION_CACHE_SLOTS));
    }

    boolean polls() {
        return strategy == FetchReadStrategy.POLLING;
    }
}
