package dev.weir.cli.client;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.TableOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;

/** Reports on deletions that succeed or fail one by one, so that a failure does not hide what is gone. */
public final class DeletionReport {
    private DeletionReport() {}

    public static void report(
            String kind,
            Map<String, KafkaFuture<Void>> results,
            Function<KafkaException, String> explain,
            Consumer<CommandOutput> print) {
        TableOutput deleted = new TableOutput(kind, "deleted");
        List<String> refusals = new ArrayList<>();
        new TreeMap<>(results).forEach((name, result) -> {
            try {
                ClusterClients.await(result);
                deleted.row(name, true);
            } catch (KafkaException e) {
                refusals.add("Cannot delete %s '%s': %s".formatted(kind, name, explain.apply(e)));
            }
        });
        if (refusals.size() < results.size()) {
            print.accept(deleted);
        }
        if (!refusals.isEmpty()) {
            throw CommandFailure.of(refusals);
        }
    }
}
