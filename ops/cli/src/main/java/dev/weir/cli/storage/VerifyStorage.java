package dev.weir.cli.storage;

import dev.weir.broker.audit.StorageAudit;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Read all that a node would rely on, and name each damaged file. Nothing is changed.",
        footerHeading = "%nExamples:%n",
        footer = {"  weir storage verify", "  weir storage verify --data-dir /backups/weir --format json"})
final class VerifyStorage implements Runnable {
    @Mixin
    DataDirOption directory = new DataDirOption();

    @Option(names = "--format", paramLabel = "table|json", description = "Form of the output (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    private final Terminal terminal;

    VerifyStorage(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        StorageAudit audit =
                directory.withDirectory(dataDir -> StorageAudit.of(dataDir, DataDirOption.progressOn(terminal)));
        TableOutput lanes = new TableOutput("lane", "segments", "segment_bytes", "problems");
        audit.lanes()
                .forEach(lane -> lanes.row(
                        lane.lane(),
                        lane.segments(),
                        lane.segmentBytes(),
                        lane.problems().size()));
        new DetailsOutput()
                .fact("cluster_id", audit.clusterId())
                .fact("node", audit.nodeId())
                .fact("sound", audit.problems().isEmpty())
                .table("lanes", lanes)
                .print(format, terminal.out());
        if (!audit.problems().isEmpty()) {
            throw CommandFailure.of(audit.problems());
        }
    }
}
