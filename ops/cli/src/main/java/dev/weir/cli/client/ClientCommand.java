package dev.weir.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Terminal;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a cluster. */
@Command(abbreviateSynopsis = true, sortOptions = false, footerHeading = "%nExamples:%n")
public abstract class ClientCommand implements Runnable {
    private static final String DEFAULT_BROKERS = "127.0.0.1:9092";
    private static final int MAX_TIMEOUT_SECONDS = 86_400;

    @Option(
            names = {"-b", "--brokers"},
            order = 100,
            paramLabel = "HOST:PORT",
            description = "Brokers to contact first, separated by commas (default: WEIR_BROKERS, or " + DEFAULT_BROKERS
                    + ").")
    @Nullable
    String brokers;

    @Option(
            names = "--format",
            order = 101,
            paramLabel = "table|json",
            description = "Form of the output (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    @Option(
            names = "--timeout",
            order = 102,
            paramLabel = "SECONDS",
            description = "Longest wait for each answer from the cluster (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 10;

    @Mixin
    SecurityOptions security = new SecurityOptions();

    protected final Terminal terminal;

    protected ClientCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    protected abstract void run(ClusterClients cluster);

    @Override
    public final void run() {
        if (timeoutSeconds < 1 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            throw CommandFailure.usage("--timeout must be between 1 and " + MAX_TIMEOUT_SECONDS + " seconds");
        }
        Map<String, Object> connection = security.clientConfig(terminal.environment());
        // A file is a more particular choice than the environment, as it is for a login.
        String variable = terminal.environment().getOrDefault("WEIR_BROKERS", "");
        String first = requireNonNullElse(brokers, (String) connection.getOrDefault(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, variable.isBlank() ? DEFAULT_BROKERS : variable));
        try (var cluster = new ClusterClients(first, connection, Duration.ofSeconds(timeoutSeconds))) {
            cluster.explainingFailures(() -> run(cluster));
        }
    }

    protected final OutputFormat format() {
        return format;
    }

    protected final void print(CommandOutput result) {
        result.print(format, terminal.out());
    }
}
