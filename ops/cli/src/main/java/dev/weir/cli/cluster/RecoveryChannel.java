package dev.weir.cli.cluster;

import dev.weir.channel.RecoveryPreview;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.nodesettings.RecoveryFiles;
import dev.weir.nodesettings.RecoveryOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.errors.TimeoutException;

/** The way from {@code weir cluster recover} to a node.  */
sealed interface RecoveryChannel {
    RecoveryPreview plan(List<Integer> lost);

    void carryOut(List<Integer> lost, RecoveryPreview plan);

    record ByBroker(ClusterClients cluster) implements RecoveryChannel {
        @Override
        public RecoveryPreview plan(List<Integer> lost) {
            try {
                return ClusterCommand.weir(cluster).planRecovery(lost);
            } catch (TimeoutException e) {
                throw CommandFailure.of(
                        List.of(
                                cluster.explain(e),
                                "A node that was restarted without a majority serves no clients. Run the command on its machine, with --data-dir"));
            }
        }

        @Override
        public void carryOut(List<Integer> lost, RecoveryPreview plan) {
            try {
                ClusterCommand.weir(cluster).recover(lost, plan);
            } catch (TimeoutException e) {
                throw CommandFailure.of(
                        "The recovery has not ended within --timeout, and may go on. Run the command again to see what is left");
            }
        }
    }

    /** The timeout bounds the wait for the node to take the order. Opening large lanes may take much longer. */
    record ByDirectory(Path directory, Duration timeout) implements RecoveryChannel {
        private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
        private static final Duration ANSWER_PATIENCE = Duration.ofMinutes(15);

        @Override
        public RecoveryPreview plan(List<Integer> lost) {
            if (!Files.isDirectory(directory.resolve("lanes"))) {
                throw CommandFailure.usage("--data-dir needs a node's data directory, and '" + directory + "' is none");
            }
            return RecoveryPreview.ofEntries(send(new RecoveryOrder(Set.copyOf(lost), "")));
        }

        @Override
        public void carryOut(List<Integer> lost, RecoveryPreview plan) {
            send(new RecoveryOrder(Set.copyOf(lost), plan.plan()));
        }

        private Map<String, String> send(RecoveryOrder order) {
            String nonce = UUID.randomUUID().toString();
            Path file = directory.resolve(RecoveryOrder.ORDER_FILE);
            long began = System.nanoTime();
            try {
                RecoveryFiles.put(file, Map.of(RecoveryOrder.SETTING, order.toString(), RecoveryOrder.NONCE, nonce));
                while (System.nanoTime() - began < ANSWER_PATIENCE.toNanos()) {
                    Map<String, String> answer = RecoveryFiles.take(directory.resolve(RecoveryOrder.ANSWER_FILE));
                    if (nonce.equals(answer.get(RecoveryOrder.NONCE))) {
                        if (answer.containsKey(RecoveryOrder.REFUSAL)) {
                            throw CommandFailure.of("The cluster refuses: " + answer.get(RecoveryOrder.REFUSAL));
                        }
                        return answer;
                    }
                    if (System.nanoTime() - began > timeout.toNanos() && Files.deleteIfExists(file)) {
                        throw CommandFailure.of(
                                "No node of a cluster runs on " + directory + ". Start it, and run the command again");
                    }
                    LockSupport.parkNanos(POLL_NANOS);
                }
            } catch (IOException e) {
                throw CommandFailure.of("Cannot pass an order through " + directory + ": " + e);
            }
            throw CommandFailure.of("The node has not answered. See its log, and run the command again");
        }
    }
}
