package dev.weir.cli.storage;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "storage",
        description =
                "Check or repair the data directory of a stopped node, give it its object store, or fill it from one.",
        synopsisSubcommandLabel = "COMMAND")
public final class StorageCommands {
    private StorageCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new StorageCommands())
                .addSubcommand(new VerifyStorage(terminal))
                .addSubcommand(new RepairStorage(terminal))
                .addSubcommand(new TakeOverStore(terminal))
                .addSubcommand(new AdoptTopics(terminal));
    }
}
