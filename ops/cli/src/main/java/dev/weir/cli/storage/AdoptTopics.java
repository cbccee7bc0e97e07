package dev.weir.cli.storage;

import dev.weir.cli.serve.SettingSources;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.ProgressReporter;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.storage.AdoptionPlan;
import dev.weir.embedded.storage.TopicAdoption;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "adopt",
        description = {
            "Fill an empty data directory with the tiered topics of a lost cluster, from its object store.",
            "It copies their objects, and changes none. The store is named as for 'weir serve': by --config, WEIR_* variables or --set."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  weir storage adopt --set cloud_storage_url=s3://bucket/weir --dry-run",
            "  weir storage adopt --data-dir /var/lib/weir --config weir.yaml --topic orders,payments"
        })
final class AdoptTopics implements Runnable {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "The directory, which may not exist yet (default: ./weir-data).")
    Path dataDir = Path.of("weir-data");

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
    @Nullable
    Path configFile;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting; may be repeated.")
    List<String> flags = new ArrayList<>();

    @Option(names = "--cluster", paramLabel = "ID", description = "The lost cluster, if the store has several.")
    @Nullable
    String cluster;

    @Option(names = "--topic", paramLabel = "NAME", split = ",", description = "The topics to adopt (default: all).")
    List<String> topics = new ArrayList<>();

    @Option(names = "--dry-run", description = "Show what would be adopted, and change nothing.")
    boolean dryRun;

    @Option(
            names = "--accept-loss",
            description = "Go on although the store lacks some descriptions or first segments.")
    boolean acceptsLoss;

    @Option(names = "--format", paramLabel = "table|json", description = "Form of the output (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    private final Terminal terminal;

    AdoptTopics(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (dataDir.toString().isEmpty()) {
            throw CommandFailure.usage("--data-dir is empty");
        }
        Settings settings = SettingSources.read(configFile, terminal.environment(), flags);
        if (settings.get(TierSettings.CLOUD_STORAGE_URL).isEmpty()) {
            throw CommandFailure.usage("Name the store with --set " + TierSettings.CLOUD_STORAGE_URL + "=URL");
        }
        try (TopicAdoption adoption = new TopicAdoption(settings)) {
            AdoptionPlan plan = adoption.plan(cluster, Set.copyOf(topics));
            print(plan);
            if (plan.rows().isEmpty()) {
                throw CommandFailure.of("There is nothing to adopt");
            } else if (dryRun) {
                terminal.note("Dry run: nothing was changed.");
            } else if (!plan.losses().isEmpty() && !acceptsLoss) {
                throw CommandFailure.of(
                        "Nothing was adopted. Put back what the store lacks, or go on with --accept-loss");
            } else {
                var progress = new ProgressReporter(terminal, 1, bytes -> "Copied " + (bytes >> 20) + " MiB so far");
                adoption.execute(plan, dataDir, System.currentTimeMillis(), progress::add);
                terminal.note("Adopted. Start a node on " + dataDir + ", with the same store.");
            }
        } catch (AccessDeniedException e) {
            throw CommandFailure.of("Cannot write " + e.getFile() + ": permission denied");
        } catch (IOException e) {
            throw CommandFailure.of(String.valueOf(e.getMessage()));
        }
    }

    private void print(AdoptionPlan plan) {
        TableOutput rows =
                new TableOutput("topic", "partition", "start_offset", "end_offset", "bytes", "unfinished_transactions");
        plan.rows()
                .forEach(row -> rows.row(
                        row.topic(),
                        row.partition(),
                        row.startOffset(),
                        row.endOffset(),
                        row.bytes(),
                        row.unfinished()));
        new DetailsOutput()
                .fact("cluster", plan.cluster())
                .table("partitions", rows)
                .print(format, terminal.out());
        plan.notes().forEach(terminal::note);
        plan.losses().forEach(terminal::note);
    }
}
