package dev.weir.cli.schema;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Manage the schemas of a registry.", synopsisSubcommandLabel = "COMMAND")
public final class SchemaCommands {
    private SchemaCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new SchemaCommands())
                .addSubcommand(new ListSchemas(terminal))
                .addSubcommand(new GetSchema(terminal))
                .addSubcommand(new OfferSchema.Create(terminal))
                .addSubcommand(new OfferSchema.Check(terminal))
                .addSubcommand(new DeleteSchema(terminal));
    }
}
