package dev.weir.cli.access;

import dev.weir.admin.AccessAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclBinding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "create",
        description = "Create an ACL for each combination of user, operation and resource.",
        footer = {
            "  weir acl create --allow shop -o write --topic orders",
            "  weir acl create --allow billing -o read --topic orders --group billing",
            "  weir acl create --deny '*' -o delete --topic audit- --prefixed"
        })
final class CreateAcls extends ClientCommand {
    @Mixin
    AclOptions options = new AclOptions();

    CreateAcls(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        List<AclBinding> acls = options.bindings();
        Map<AclBinding, KafkaException> refused = new AccessAdmin(cluster.session()).createAcls(acls);
        List<AclBinding> created =
                acls.stream().filter(acl -> !refused.containsKey(acl)).toList();
        List<String> refusals = refused.values().stream()
                .map(cluster::explain)
                .distinct()
                .sorted()
                .toList();
        if (!created.isEmpty()) {
            print(AclTable.of(created));
        }
        if (!refusals.isEmpty()) {
            throw CommandFailure.of(refusals);
        }
    }
}
