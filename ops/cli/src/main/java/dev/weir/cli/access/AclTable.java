package dev.weir.cli.access;

import static dev.weir.cli.terminal.TableOutput.word;

import dev.weir.cli.terminal.TableOutput;
import java.util.Collection;
import java.util.Comparator;
import org.apache.kafka.common.acl.AclBinding;

/** ACLs as rows, by principal and resource. */
final class AclTable {
    private AclTable() {}

    static TableOutput of(Collection<AclBinding> acls) {
        TableOutput table =
                new TableOutput("principal", "permission", "operation", "resource", "name", "pattern", "host");
        acls.stream()
                .distinct()
                .sorted(Comparator.<AclBinding, String>comparing(
                                acl -> acl.entry().principal())
                        .thenComparing(acl -> acl.pattern().resourceType())
                        .thenComparing(acl -> acl.pattern().name())
                        .thenComparing(acl -> acl.entry().operation())
                        .thenComparing(AclBinding::toString))
                .forEach(acl -> table.row(
                        acl.entry().principal(),
                        word(acl.entry().permissionType()),
                        word(acl.entry().operation()),
                        word(acl.pattern().resourceType()),
                        acl.pattern().name(),
                        word(acl.pattern().patternType()),
                        acl.entry().host()));
        return table;
    }
}
