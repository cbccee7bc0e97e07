package dev.weir.cli.schema;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.Confirmation;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.client.RegistryClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        aliases = "rm",
        description = "Delete a subject or one version softly, which leaves its records readable, or then for good.",
        footer = {
            "  weir schema delete orders-value --schema-version 1",
            "  weir schema delete orders-value --permanent"
        })
final class DeleteSchema extends RegistryCommand {
    @Parameters(paramLabel = "SUBJECT", description = "The subject.")
    String subject = "";

    @Option(names = "--schema-version", paramLabel = "N", description = "Only this version.")
    @Nullable
    Integer version;

    @Option(
            names = "--permanent",
            description = "Remove what has been deleted softly. Records that have its id can then no longer be read.")
    boolean permanent;

    @Mixin
    Confirmation confirmation = new Confirmation();

    DeleteSchema(Terminal terminal) {
        super(terminal);
    }

    @Override
    CommandOutput run(RegistryClient registry) {
        if (version != null && version < 1) {
            throw CommandFailure.usage("--schema-version must be at least 1");
        }
        confirmation.ask(
                terminal,
                permanent ? List.of("Records that were written with it may become unreadable.") : List.of(),
                "Delete " + (version == null ? "every version" : "version " + version) + " of '" + subject + "'"
                        + (permanent ? " for good?" : "?"));
        TableOutput table = new TableOutput("subject", "deleted");
        if (version == null) {
            return table.row(subject, registry.deleteSubject(subject, permanent));
        }
        registry.deleteVersion(subject, version, permanent);
        return table.row(subject, List.of(version));
    }
}
