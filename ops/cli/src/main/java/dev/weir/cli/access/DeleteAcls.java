package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.Collection;
import org.apache.kafka.common.acl.AclBinding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "delete",
        aliases = "rm",
        description = "Delete the ACLs that 'weir acl list' shows for the same options.",
        footer = {"  weir acl delete --allow shop", "  weir acl delete --deny '*' --topic audit- --prefixed"})
final class DeleteAcls extends ClientCommand {
    @Mixin
    AclOptions options = new AclOptions();

    DeleteAcls(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        if (options.namesNothing()) {
            throw CommandFailure.usage("Say which ACLs to delete, as with --allow USER or --topic NAME");
        }
        Collection<AclBinding> deleted = new AccessAdmin(cluster.session()).deleteAcls(options.filters());
        if (deleted.isEmpty()) {
            throw CommandFailure.of("No ACL matches");
        }
        print(AclTable.of(deleted));
    }
}
