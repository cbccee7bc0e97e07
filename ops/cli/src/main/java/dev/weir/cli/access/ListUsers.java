package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramMechanism;
import picocli.CommandLine.Command;

@Command(name = "list", aliases = "ls", description = "List users.", footer = "  weir user list")
final class ListUsers extends ClientCommand {
    ListUsers(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        print(table(new AccessAdmin(cluster.session()).users()));
    }

    static TableOutput table(Map<String, List<ScramMechanism>> users) {
        TableOutput table = new TableOutput("user", "mechanisms");
        users.forEach((name, mechanisms) -> table.row(
                name, mechanisms.stream().map(ScramMechanism::mechanismName).toList()));
        return table;
    }
}
