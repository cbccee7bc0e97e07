package dev.weir.cli.lag;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.AddressOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DurationFormat;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Terminal;
import dev.weir.console.source.AccessLevel;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.kafka.ClusterLag;
import dev.weir.lag.monitor.LagModel;
import dev.weir.nodesettings.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "lag",
        description = {
            "Show how far behind each group is, and whether it will catch up.",
            "Weir gives its own exact figures. Any other cluster is watched from outside, and ~ marks an estimate."
        },
        footer = {
            "  weir lag",
            "  weir lag --group billing --by partition --watch",
            "  weir lag --group billing --max-time-lag 5m || page-someone",
            "  weir lag --brokers kafka.example.com:9092 --http 0.0.0.0:9644 --allow-anonymous"
        })
public final class LagCommand extends ClientCommand {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);
    private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(2);

    /** An exporter runs for months, so it asks less often than a person who is looking. */
    private static final Duration EXPORTER_PERIOD = Duration.ofSeconds(5);

    private static final Duration PERSON_PERIOD = Duration.ofSeconds(1);

    @Option(
            names = {"-g", "--group"},
            order = 1,
            paramLabel = "GROUP",
            description = "Only this group.")
    @Nullable
    String group;

    @Option(
            names = {"-t", "--topic"},
            order = 2,
            paramLabel = "TOPIC",
            description = "Only this topic.")
    @Nullable
    String topic;

    @Option(
            names = "--by",
            order = 3,
            paramLabel = "group|topic|partition",
            description = "A row for each of these (default: topic in a table, partition in JSON).")
    @Nullable
    RowGrouping detail;

    @Option(
            names = {"-w", "--watch"},
            order = 4,
            description = "Refresh until Ctrl-C, with a trend.")
    boolean watch;

    @Option(
            names = "--interval",
            order = 5,
            paramLabel = "DURATION",
            description = "Time between refreshes (default: ${DEFAULT-VALUE}).")
    String interval = "2s";

    @Option(
            names = "--max-time-lag",
            order = 6,
            paramLabel = "DURATION",
            description = "Exit with 1 if any time lag is longer, or unknown.")
    @Nullable
    String maxTimeLag;

    @Option(
            names = "--max-wait",
            order = 7,
            paramLabel = "DURATION",
            description = "Exit with 1 if any record has waited longer, or for an unknown time.")
    @Nullable
    String maxWait;

    @Option(
            names = "--http",
            order = 8,
            paramLabel = "HOST:PORT",
            description = "Serve the console, /metrics and /api/lag here until Ctrl-C.")
    @Nullable
    String http;

    @Option(
            names = "--http-allowed-hosts",
            order = 8,
            split = ",",
            paramLabel = "NAME",
            description = "With --http, the names that it answers to beside addresses and localhost; * is any.")
    List<String> allowedHosts = new ArrayList<>();

    @Option(
            names = "--allow-anonymous",
            order = 8,
            description = "With --http, listen beyond loopback although the port has no authentication.")
    boolean allowAnonymous;

    @Option(
            names = "--console-access",
            order = 8,
            paramLabel = "view|read|write",
            description =
                    "With --http, whether the console shows figures alone, records too, or also changes things (default: read on loopback, and else view).")
    @Nullable
    AccessLevel consoleAccess;

    @Option(
            names = "--no-partition-metrics",
            order = 9,
            description = "With --http, leave out the series of each partition.")
    boolean noPartitionMetrics;

    @Option(
            names = "--sample",
            order = 10,
            paramLabel = "DURATION",
            description =
                    "From outside, how long to measure rates before printing once; 0 for none (default: ${DEFAULT-VALUE}).")
    String sample = "5s";

    @Option(
            names = "--window",
            order = 11,
            paramLabel = "DURATION",
            description = "From outside, how far back rates look (default: ${DEFAULT-VALUE}).")
    String window = LagModel.DEFAULT_WINDOW.toSeconds() + "s";

    public LagCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        List<LagThreshold> limits = limits();
        Endpoint address = http == null ? null : AddressOptions.parse("--http", http);
        if ((watch ? 1 : 0) + (address != null ? 1 : 0) + (limits.isEmpty() ? 0 : 1) > 1) {
            throw CommandFailure.usage("Choose one of --watch, --http, and a limit such as --max-time-lag");
        }
        if (address != null && !allowAnonymous && !LagExporter.isLoopback(address)) {
            throw CommandFailure.usage(
                    "Other machines could use the HTTP port " + address
                            + " with no authentication. Listen on loopback, behind a proxy that has it, or add --allow-anonymous to trust whoever connects");
        }
        Duration refresh = atLeast(SHORTEST_INTERVAL, "--interval", interval);
        Duration sampling = DurationFormat.parse("--sample", sample);
        var options = new ClusterLag.Options(
                new LagScope(group, topic),
                cluster.timeout(),
                atLeast(SHORTEST_WINDOW, "--window", window),
                address != null ? EXPORTER_PERIOD : PERSON_PERIOD);
        RowGrouping rows =
                requireNonNullElse(detail, format() == OutputFormat.JSON ? RowGrouping.PARTITION : RowGrouping.TOPIC);
        LagScreen screen = new LagScreen(terminal, format(), rows);
        try (ClusterLag lag = new ClusterLag(cluster.clientConfig(), options)) {
            LagSession session = new LagSession(cluster, lag, options.scope());
            if (address != null) {
                session.endOn(terminal.stopRequest());
                // The port has no users, and lends this command's login to whoever reaches it.
                AccessLevel access = requireNonNullElse(
                        consoleAccess, LagExporter.isLoopback(address) ? AccessLevel.READ : AccessLevel.VIEW);
                new LagExporter(session, terminal, !noPartitionMetrics, access).serve(address, allowedHosts);
            } else if (watch) {
                session.endOn(terminal.stopRequest());
                watch(session, screen, refresh);
            } else {
                LagReport report = session.reportOnWhatWasNamed();
                if (lag.isOutside()
                        && !sampling.isZero()
                        && !report.production().isEmpty()) {
                    report = afterSampling(session, sampling);
                }
                screen.print(report);
                checkThresholds(report, limits);
            }
        } catch (LagUnavailableException e) {
            throw CommandFailure.of(String.valueOf(e.getMessage()));
        }
    }

    private LagReport afterSampling(LagSession session, Duration sampling) {
        if (terminal.interactive().getAsBoolean()) {
            terminal.note("Measuring rates for " + sample + "; --sample 0 does without them.");
        }
        session.pause(sampling);
        return session.reportOnWhatWasNamed();
    }

    /** Only a failure of the first report ends it: that is a wrong address or name more often than an outage. */
    private static void watch(LagSession session, LagScreen screen, Duration refresh) {
        boolean first = true;
        do {
            try {
                screen.refresh(session.reportOnWhatWasNamed());
            } catch (LagUnavailableException e) {
                if (session.isStopped()) {
                    return;
                } else if (first) {
                    throw e;
                }
                screen.refreshWithFailure(String.valueOf(e.getMessage()));
            }
            first = false;
        } while (session.pause(refresh));
    }

    private static void checkThresholds(LagReport report, List<LagThreshold> limits) {
        List<String> faults = new ArrayList<>(report.problems());
        limits.forEach(limit -> faults.addAll(limit.breachesIn(report)));
        if (!faults.isEmpty()) {
            throw CommandFailure.of(faults);
        }
    }

    private List<LagThreshold> limits() {
        List<LagThreshold> limits = new ArrayList<>();
        if (maxTimeLag != null) {
            limits.add(LagThreshold.parse("--max-time-lag", LagFigure.TIME_LAG_SECONDS, maxTimeLag));
        }
        if (maxWait != null) {
            limits.add(LagThreshold.parse("--max-wait", LagFigure.WAIT_SECONDS, maxWait));
        }
        return limits;
    }

    private static Duration atLeast(Duration least, String option, String text) {
        Duration given = DurationFormat.parse(option, text);
        if (given.compareTo(least) < 0) {
            throw CommandFailure.usage(
                    option + " must be at least " + DurationFormat.format(least.toMillis() / 1000.0));
        }
        return given;
    }
}
