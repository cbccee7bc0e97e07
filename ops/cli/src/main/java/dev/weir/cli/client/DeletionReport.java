package dev.weir.cli.client;

import dev.weir.admin.AdminRefusal;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.TableOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.TimeoutException;

/** Deletions that succeed or fail one by one, so that a failure does not hide what is gone. */
public final class DeletionReport {
    private final String kind;
    private final ClusterClients cluster;
    private final TableOutput deleted;
    private final List<String> refusals = new ArrayList<>();

    public DeletionReport(String kind, ClusterClients cluster) {
        this.kind = kind;
        this.cluster = cluster;
        deleted = new TableOutput(kind, "deleted");
    }

    /** A step towards deleting one of them. It is empty if that is refused. */
    public <T> Optional<T> attempt(String name, Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (AdminRefusal | ApiException e) {
            if (e instanceof TimeoutException && deleted.isEmpty()) {
                throw e;
            }
            refusals.add("Cannot delete %s '%s': %s".formatted(kind, name, cluster.explain(e)));
            return Optional.empty();
        }
    }

    public void delete(String name, Runnable deletion) {
        attempt(name, () -> {
            deletion.run();
            return deleted.row(name, true);
        });
    }

    public void finish(Consumer<CommandOutput> print) {
        if (!deleted.isEmpty()) {
            print.accept(deleted);
        }
        if (!refusals.isEmpty()) {
            throw CommandFailure.of(refusals);
        }
    }
}
