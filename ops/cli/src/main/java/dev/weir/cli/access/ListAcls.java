package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import org.apache.kafka.common.acl.AclBindingFilter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "list",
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
        List<AclBindingFilter> filters = options.filters();
        print(AclTable.of(ClusterClients.await(
                        cluster.admin().describeAcls(AclBindingFilter.ANY).values())
                .stream()
                .filter(acl -> filters.stream().anyMatch(filter -> filter.matches(acl)))
                .toList()));
    }
}
