package dev.weir.bench;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.ResultTable;
import dev.weir.bench.workload.DiskWorkload;
import dev.weir.harness.Brokers;
import dev.weir.harness.Checkout;
import dev.weir.harness.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scripts/bench",
        description = "Runs each workload on Weir and on its baseline in turn, and prints the medians as Markdown.",
        footer = "%nWEIR_* variables, WEIR_JAVA_OPTS among them, are passed on to Weir and named in the output.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    @Option(
            names = {"-w", "--workloads"},
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Scenarios.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. By default all run but endurance and cluster-soak,"
                    + " which take 30 and 10 minutes a round.")
    List<String> workloads = new ArrayList<>();

    @Option(
            names = {"-r", "--rounds"},
            paramLabel = "N",
            description = "Runs on each side (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(names = "--only", paramLabel = "weir|kafka", description = "Run only Weir's side, or its peer's.")
    Contender.@Nullable Product only;

    @Option(names = "--length", paramLabel = "FACTOR", description = "Scales warm-ups and measurements (default: 1).")
    double length = 1;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where the brokers keep data (default: target/bench-data).")
    Path directory = Checkout.root().resolve("target/bench-data");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private boolean failed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Scenario> scenarios = workloads.isEmpty()
                ? Scenarios.usual(length)
                : Scenarios.all(length).stream()
                        .filter(scenario -> workloads.contains(scenario.name()))
                        .toList();
        if (rounds < 1
                || length <= 0
                || scenarios.size() < Set.copyOf(workloads).size()) {
            System.err.println("--rounds and --length must be positive, and --workloads among "
                    + String.join(",", new Scenarios.Names()));
            return 2;
        }
        var results = new ResultTable();
        for (int round = 1; round <= rounds; round++) {
            for (Scenario scenario : scenarios) {
                for (Scenario.Side side : scenario.inOrderOf(round)) {
                    if (only == null || only == side.contender().product()) {
                        if (round == 1 && side.workload().needsRehearsal()) {
                            run("Rehearsal", scenario, side, new ResultTable());
                        }
                        run("Round " + round, scenario, side, results);
                    }
                }
            }
        }
        System.out.println(conditions() + "\n");
        System.out.print(
                results.markdown(scenarios.stream().map(Scenario::pairing).toList()));
        return failed ? 1 : 0;
    }

    /** A failed run is reported and the others go on, since they may have taken many minutes. */
    private void run(String title, Scenario scenario, Scenario.Side side, ResultTable results)
            throws IOException, InterruptedException {
        Contender contender = side.contender();
        System.err.printf("%s, %s, %s: ", title, scenario.name(), contender.name());
        try (var scratch = ScratchDirectory.under(directory.toAbsolutePath());
                Brokers brokers = contender.setup().prepare(scratch.path())) {
            DiskWorkload.sync();
            try {
                List<Measurement> readings = side.workload().run(brokers);
                readings.forEach(reading -> results.add(scenario.name(), contender.name(), reading));
                System.err.println(readings.stream().map(Measurement::toString).collect(Collectors.joining("; ")));
            } catch (IOException | ExecutionException | RuntimeException e) {
                failed = true;
                System.err.println("FAILED");
                e.printStackTrace(System.err);
                List<String> log = brokers.log().lines().toList();
                log.subList(Math.max(0, log.size() - 40), log.size()).forEach(System.err::println);
            }
        }
    }

    private String conditions() {
        return "Rounds: %d. Length: %s. Cores: %d. Java %s.%s%s"
                .formatted(
                        rounds,
                        length,
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.version(),
                        Contender.WEIR_VARIABLES.isEmpty() ? "" : " Variables: " + Contender.WEIR_VARIABLES + ".",
                        failed ? " **Some runs failed and are left out.**" : "");
    }
}
