package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        aliases = "rm",
        description = "Delete a user. Its ACLs stay.",
        footer = "  weir user delete ada")
final class DeleteUser extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name = "";

    DeleteUser(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        new AccessAdmin(cluster.session()).deleteUser(name);
        print(new TableOutput("user", "deleted").row(name, true));
    }
}
