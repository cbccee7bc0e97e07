package dev.weir.broker.transaction;

import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * What the transactional ids of one coordinator lane share.
 *
 * @param producerIds reports, on any thread, an id that was never given before, or nothing if there is none just now
 */
record CoordinatorContext(
        Lane lane, MarkerSender markerSender, Consumer<Consumer<OptionalLong>> producerIds, long idExpirationMillis) {

    Loop loop() {
        return lane.loop();
    }
}
