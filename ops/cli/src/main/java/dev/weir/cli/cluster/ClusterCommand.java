package dev.weir.cli.cluster;

import dev.weir.admin.WeirClusterAdmin;
import dev.weir.channel.ClusterState;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that may wait for the cluster, and shows meanwhile what that is waiting for. */
abstract class ClusterCommand extends ClientCommand {
    static final String ALSO_LOST =
            "Other nodes that will not come back either, so that the command need not wait for what they may hold.";
    private static final long POLL_MILLIS = 200;
    private static final long NOTE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int PROBLEMS_SHOWN = 4;
    private static final Duration NODE_PATIENCE = Duration.ofSeconds(3);

    @Option(
            names = "--max-wait",
            order = 50,
            paramLabel = "SECONDS",
            description = "Fail after waiting this long (default: no limit).")
    @Nullable
    Integer maxWaitSeconds;

    ClusterCommand(Terminal terminal) {
        super(terminal);
    }

    /** The argument of an order that gives up a node. */
    static String withOthersLost(Object node, List<Integer> alsoLost) {
        return Stream.concat(Stream.of(node), alsoLost.stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    static WeirClusterAdmin weir(ClusterClients cluster) {
        return new WeirClusterAdmin(cluster.session());
    }

    static CommandOutput printout(ClusterState status) {
        TableOutput nodes = new TableOutput("node", "state", "address", "peer_address", "rack", "lanes", "leads");
        status.nodes()
                .forEach(row -> nodes.row(
                        row.node(),
                        row.state(),
                        row.address(),
                        row.peerAddress(),
                        row.rack(),
                        row.lanes(),
                        row.leads()));
        TableOutput lanes =
                new TableOutput("lane", "role", "partitions", "leader", "term", "replicas", "in_sync", "state");
        status.lanes()
                .forEach(row -> lanes.row(
                        row.lane(),
                        row.role(),
                        row.partitions(),
                        row.leader(),
                        row.term(),
                        row.replicas(),
                        row.inSync(),
                        row.state()));
        return new DetailsOutput()
                .fact("healthy", status.isHealthy())
                .table("nodes", nodes)
                .table("lanes", lanes);
    }

    /** Nodes come and go meanwhile, so one that does not answer is no failure. */
    final ClusterState await(ClusterClients cluster, Predicate<ClusterState> done) {
        long began = System.nanoTime();
        long notedAt = began - NOTE_NANOS;
        String noted = "";
        while (true) {
            String waitingFor;
            try {
                // In an upgrade, the first node that has the channel may be yet to start.
                Optional<ClusterState> status = weir(cluster).stateWithin(NODE_PATIENCE);
                if (status.filter(done).isPresent()) {
                    return status.get();
                }
                waitingFor = status.map(known -> summaryOf(known.problems())).orElse(WeirClusterAdmin.NO_CHANNEL);
            } catch (RetriableException e) {
                waitingFor = e instanceof TimeoutException ? "no node answers" : cluster.explain(e);
            }
            long now = System.nanoTime();
            if (maxWaitSeconds != null && now - began >= TimeUnit.SECONDS.toNanos(maxWaitSeconds)) {
                throw CommandFailure.of("Still waiting after " + maxWaitSeconds + " s: " + waitingFor);
            }
            if (!waitingFor.equals(noted) && now - notedAt >= NOTE_NANOS) {
                terminal.note("Waiting: " + waitingFor);
                noted = waitingFor;
                notedAt = now;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
    }

    private static String summaryOf(List<String> problems) {
        int more = problems.size() - PROBLEMS_SHOWN;
        return problems.stream().limit(PROBLEMS_SHOWN).collect(Collectors.joining("; "))
                + (more > 0 ? "; and " + more + " more" : "");
    }
}
