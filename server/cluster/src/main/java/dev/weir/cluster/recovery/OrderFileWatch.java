package dev.weir.cluster.recovery;

import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.nodesettings.RecoveryFiles;
import dev.weir.nodesettings.RecoveryOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes orders from the data directory. A node that has restarted without a majority serves no clients, since it cannot know
 * who they are, and whoever can write there needs no login. An order is removed before it is acted on, and one that a backup
 * brings back fits no plan.
 */
public record OrderFileWatch(Path directory, RecoveryCoordinator coordinator, PeerNetwork network) {
    private static final Logger LOG = LoggerFactory.getLogger(OrderFileWatch.class);
    private static final long INTERVAL_MILLIS = 500;

    /** It ends when the transport stops. */
    public void start() {
        network.unlessDoneWithin(INTERVAL_MILLIS, new CompletableFuture<>(), this::look);
    }

    private void look() {
        try {
            Map<String, String> order = RecoveryFiles.take(directory.resolve(RecoveryOrder.ORDER_FILE));
            String text = order.get(RecoveryOrder.SETTING);
            if (text != null) {
                var unused = coordinator
                        .submit(text)
                        .thenAccept(entries -> answer(order.getOrDefault(RecoveryOrder.NONCE, ""), entries));
            }
        } catch (IOException | IllegalArgumentException failure) {
            LOG.warn("Cannot take an order from {}: {}", directory, failure.toString());
        }
        start();
    }

    private void answer(String nonce, Map<String, String> entries) {
        Map<String, String> answer = new HashMap<>(entries);
        answer.put(RecoveryOrder.NONCE, nonce);
        try {
            RecoveryFiles.put(directory.resolve(RecoveryOrder.ANSWER_FILE), answer);
        } catch (IOException failure) {
            LOG.warn("Cannot answer an order in {}: {}", directory, failure.toString());
        }
    }
}
