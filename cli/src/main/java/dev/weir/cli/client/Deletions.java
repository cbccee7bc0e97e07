package dev.weir.cli.client;

import dev.weir.cli.terminal.Failure;
import dev.weir.cli.terminal.Printout;
import dev.weir.cli.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;

/** Reports on deletions that succeed or fail one by one, so that a failure does not hide what is gone. */
public final class Deletions {
    private Deletions() {}

    public static void report(
            String kind,
            Map<String, KafkaFuture<Void>> results,
            Function<KafkaException, String> explain,
            Consumer<Printout> print) {
        Table deleted = new Table(kind, "deleted");
        List<String> refusals = new ArrayList<>();
        new TreeMap<>(results).forEach((name, result) -> {
            try {
                Cluster.await(result);
                deleted.row(name, true);
            } catch (KafkaException e) {
                refusals.add("Cannot delete %s '%s': %s".formatted(kind, name, explain.apply(e)));
            }
        });
        if (refusals.size() < results.size()) {
            print.accept(deleted);
        }
        if (!refusals.isEmpty()) {
            throw Failure.of(refusals);
        }
    }
}
