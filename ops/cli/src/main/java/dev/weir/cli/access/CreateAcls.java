package dev.weir.cli.access;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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
        List<AclBinding> created = new ArrayList<>();
        Set<String> refusals = new TreeSet<>();
        cluster.admin().createAcls(acls).values().forEach((acl, result) -> {
            try {
                ClusterClients.await(result);
                created.add(acl);
            } catch (KafkaException e) {
                refusals.add(cluster.explain(e));
            }
        });
        if (!created.isEmpty()) {
            print(AclTable.of(created));
        }
        if (!refusals.isEmpty()) {
            throw CommandFailure.of(List.copyOf(refusals));
        }
    }
}
