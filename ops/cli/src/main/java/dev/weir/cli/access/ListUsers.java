package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List users.", footer = "  weir user list")
final class ListUsers extends ClientCommand {
    ListUsers(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        print(UserAdmin.table(UserAdmin.all(cluster)));
    }
}
