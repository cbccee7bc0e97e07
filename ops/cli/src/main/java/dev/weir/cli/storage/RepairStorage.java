package dev.weir.cli.storage;

import dev.weir.broker.audit.RepairPlan;
import dev.weir.broker.audit.StorageRepair;
import dev.weir.cli.terminal.Confirmation;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        description = {
            "Bring back all that is sound of a damaged data directory.",
            "It shows which offsets would be lost, asks, and keeps the damaged files aside."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  weir storage repair --dry-run", "  weir storage repair --data-dir /var/lib/weir"})
final class RepairStorage implements Runnable {
    private static final DateTimeFormatter KEPT_NAME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

    @Mixin
    DataDirOption directory = new DataDirOption();

    @Option(names = "--dry-run", description = "Show what would be lost, and change nothing.")
    boolean dryRun;

    @Mixin
    Confirmation confirmation = new Confirmation();

    @Option(names = "--format", paramLabel = "table|json", description = "Form of the output (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    private final Terminal terminal;

    RepairStorage(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (!dryRun) {
            confirmation.requireSomeoneToAsk(terminal);
        }
        terminal.note(directory.withDirectory(this::repair));
    }

    /** Returns how it ended. */
    private String repair(Path dataDir) throws IOException {
        Instant now = Instant.now();
        try (StorageRepair repair = StorageRepair.open(dataDir, dryRun, now.toEpochMilli())) {
            RepairPlan plan = repair.plan(DataDirOption.progressOn(terminal));
            printPlan(plan);
            if (plan.lanes().isEmpty()) {
                return "There is nothing to repair here.";
            } else if (dryRun) {
                return "Dry run: nothing was changed.";
            }
            confirmation.ask(terminal, List.of(), "Repair " + dataDir + " as shown?");
            return "Repaired. The damaged files are in " + repair.execute(plan, KEPT_NAME.format(now))
                    + ", until you delete them.";
        }
    }

    private void printPlan(RepairPlan plan) {
        plan.damage().forEach(terminal::note);
        TableOutput losses = new TableOutput("topic", "partition", "first_offset", "last_offset", "fate");
        plan.losses()
                .forEach(loss ->
                        losses.row(loss.topic(), loss.partition(), loss.firstOffset(), loss.lastOffset(), loss.fate()));
        new DetailsOutput()
                .fact("lanes_to_repair", plan.lanes().size())
                .fact("loses_records", !plan.losses().isEmpty())
                .table("losses", losses)
                .print(format, terminal.out());
        plan.consequences().forEach(terminal::note);
        plan.leftToCluster()
                .forEach(
                        lane -> terminal.note(
                                "Other nodes hold lane " + lane
                                        + " too. Start this node, and it repairs that lane from them, if a majority of its replicas is sound."));
    }
}
