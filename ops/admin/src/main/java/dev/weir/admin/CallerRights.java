package dev.weir.admin;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Limits on a caller that the cluster does not know of. The cluster checks its own ACLs as well. */
public interface CallerRights {
    CallerRights UNLIMITED = (operation, type, name) -> Optional.empty();

    /** Empty if it is allowed. */
    Optional<String> whyNot(AclOperation operation, ResourceType type, String name);

    /** Also heeds the operations that the cluster says are authorized. Null or empty means that it has not said. */
    default Optional<String> whyNot(
            AclOperation operation, ResourceType type, String name, @Nullable Set<AclOperation> authorized) {
        return whyNot(operation, type, name)
                .or(() -> authorized == null || authorized.isEmpty() || authorized.contains(operation)
                        ? Optional.empty()
                        : Optional.of(lacking(operation, type, name)));
    }

    default boolean sees(ResourceType type, String name) {
        return whyNot(AclOperation.DESCRIBE, type, name).isEmpty();
    }

    default void require(AclOperation operation, ResourceType type, String name) {
        require(operation, type, name, null);
    }

    default void require(
            AclOperation operation, ResourceType type, String name, @Nullable Set<AclOperation> authorized) {
        whyNot(operation, type, name, authorized).ifPresent(reason -> {
            throw AdminRefusal.Kind.FORBIDDEN.because(reason);
        });
    }

    static String lacking(AclOperation operation, ResourceType type, String name) {
        return "This needs the right to " + operation.name().toLowerCase(Locale.ROOT) + " " + subject(type, name);
    }

    static String subject(ResourceType type, String name) {
        return type == ResourceType.CLUSTER ? "the cluster" : type.name().toLowerCase(Locale.ROOT) + " '" + name + "'";
    }
}
