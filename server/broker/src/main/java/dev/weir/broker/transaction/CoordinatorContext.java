package dev.weir.broker.transaction;

import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What the transactional ids of one coordinator lane share.
 *
 * @param producerIds reports, on any thread, an id that was never given before, or nothing if there is none just now
 */
record CoordinatorContext(
        Lane lane,
        MarkerSender markerSender,
        Consumer<Consumer<OptionalLong>> producerIds,
        Supplier<Settings> nodeSettings) {
    long idExpirationMillis() {
        return nodeSettings.get().get(NodeSettings.TRANSACTIONAL_ID_EXPIRATION_MS);
    }

    Loop loop() {
        return lane.loop();
    }
}
