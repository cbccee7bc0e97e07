package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.Cluster;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List users.", footer = "  weir user list")
final class ListUsers extends ClientCommand {
    ListUsers(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(Cluster cluster) {
        print(Users.table(Users.all(cluster)));
    }
}
