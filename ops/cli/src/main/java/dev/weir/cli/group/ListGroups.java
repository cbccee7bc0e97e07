package dev.weir.cli.group;

import dev.weir.admin.GroupAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        aliases = "ls",
        description = "List groups.",
        footer = {"  weir group list", "  weir group list --format json"})
final class ListGroups extends ClientCommand {
    ListGroups(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        TableOutput table = new TableOutput("group", "state", "type");
        new GroupAdmin(cluster.session())
                .list()
                .forEach(group -> table.row(
                        group.groupId(),
                        group.groupState().map(TableOutput::word).orElse(null),
                        group.type().map(TableOutput::word).orElse(null)));
        print(table);
    }
}
