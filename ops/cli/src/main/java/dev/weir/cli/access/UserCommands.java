package dev.weir.cli.access;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "user", description = "Manage the users who log in by SASL.", synopsisSubcommandLabel = "COMMAND")
public final class UserCommands {
    private UserCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new UserCommands())
                .addSubcommand(new SetPassword.Create(terminal))
                .addSubcommand(new ListUsers(terminal))
                .addSubcommand(new SetPassword.Update(terminal))
                .addSubcommand(new DeleteUser(terminal));
    }
}
