package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "list",
        aliases = "ls",
        description = "List the ACLs that match, or all.",
        footer = {"  weir acl list", "  weir acl list --topic orders"})
final class ListAcls extends ClientCommand {
    @Mixin
    AclOptions options = new AclOptions();

    ListAcls(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        print(AclTable.of(new AccessAdmin(cluster.session()).acls(options.filters())));
    }
}
