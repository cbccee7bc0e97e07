package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a user. Its ACLs stay.", footer = "  weir user delete ada")
final class DeleteUser extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name = "";

    DeleteUser(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        var mechanisms = UserAdmin.all(cluster).get(name);
        if (mechanisms == null) {
            throw UserAdmin.noSuchUser(name);
        }
        UserAdmin.alter(
                cluster, mechanisms.stream().map(mechanism -> new UserScramCredentialDeletion(name, mechanism)));
        print(new TableOutput("user", "deleted").row(name, true));
    }
}
