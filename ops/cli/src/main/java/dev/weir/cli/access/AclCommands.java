package dev.weir.cli.access;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "acl", description = "Manage what each user may do.", synopsisSubcommandLabel = "COMMAND")
public final class AclCommands {
    private AclCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new AclCommands())
                .addSubcommand(new CreateAcls(terminal))
                .addSubcommand(new ListAcls(terminal))
                .addSubcommand(new DeleteAcls(terminal));
    }
}
