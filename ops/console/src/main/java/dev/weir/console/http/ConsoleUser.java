package dev.weir.console.http;

import dev.weir.lag.LagReport;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * Who one caller is, and what that caller may see and do.
 *
 * @param user empty where there are no users
 * @param login the password or token, once it has been found right
 */
public record ConsoleUser(
        Optional<String> user,
        Optional<ClientCredentials.Login> login,
        UnaryOperator<LagReport> visiblePartOf,
        Permissions permissions) {
    static final ConsoleUser OF_EVERYTHING = anonymous((operation, type, name) -> true);

    public interface Permissions {
        boolean allow(AclOperation operation, ResourceType type, String name);

        /** Whether there is any name for which it does. */
        default boolean allowOnSomeTopic(AclOperation operation) {
            return allow(operation, ResourceType.TOPIC, ResourcePattern.WILDCARD_RESOURCE);
        }
    }

    /** For a port without users, whose reports hold nothing that the permissions hide. */
    public static ConsoleUser anonymous(Permissions permissions) {
        return new ConsoleUser(Optional.empty(), Optional.empty(), UnaryOperator.identity(), permissions);
    }

    /** Whether the caller may see the figures of the broker and its pipelines. */
    public boolean seesNode() {
        return permissions.allow(AclOperation.DESCRIBE, ResourceType.CLUSTER, Resource.CLUSTER_NAME);
    }
}
