package dev.weir.broker.access;

import dev.weir.broker.access.guard.UserPermissions;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Reads ACLs and filters from the fields that the three ACL APIs share. Each method throws {@link IllegalArgumentException}. */
final class AclWire {
    private static final int MAX_TEXT_LENGTH = 1024;

    private AclWire() {}

    static AclBindingFilter filter(
            byte type,
            @Nullable String name,
            byte pattern,
            @Nullable String principal,
            @Nullable String host,
            byte operation,
            byte permission) {
        AclBindingFilter filter = new AclBindingFilter(
                new ResourcePatternFilter(ResourceType.fromCode(type), name, PatternType.fromCode(pattern)),
                new AccessControlEntryFilter(
                        principal, host, AclOperation.fromCode(operation), AclPermissionType.fromCode(permission)));
        require(!filter.isUnknown(), "The filter has an unknown resource type, pattern type, operation or permission.");
        return filter;
    }

    static AclBinding binding(AclCreation asked) {
        AclBinding acl = new AclBinding(
                new ResourcePattern(
                        ResourceType.fromCode(asked.resourceType()),
                        asked.resourceName(),
                        PatternType.fromCode(asked.resourcePatternType())),
                new AccessControlEntry(
                        asked.principal(),
                        asked.host(),
                        AclOperation.fromCode(asked.operation()),
                        AclPermissionType.fromCode(asked.permissionType())));
        require(!acl.isUnknown(), "The ACL has an unknown resource type, pattern type, operation or permission.");
        require(
                Stream.of(asked.resourceName(), asked.principal(), asked.host())
                        .allMatch(text -> !text.isEmpty() && text.length() <= MAX_TEXT_LENGTH),
                "An ACL's resource name, principal and host must each have 1 to " + MAX_TEXT_LENGTH + " characters.");
        require(
                acl.pattern().resourceType() != ResourceType.CLUSTER
                        || asked.resourceName().equals(UserPermissions.CLUSTER_NAME),
                "The cluster's resource name is '" + UserPermissions.CLUSTER_NAME + "'.");
        require(
                asked.principal().indexOf(':') > 0,
                "A principal is written as User:NAME, not '" + asked.principal() + "'.");
        require(!asked.host().contains("/"), "An ACL's host is one address or *, not a range.");
        return acl;
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
