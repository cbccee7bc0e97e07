package dev.weir.broker.access.guard;

import dev.weir.broker.access.store.OperationBits;
import dev.weir.broker.access.store.PrincipalAcls;
import dev.weir.lag.LagReport;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** What one user may do from one address, as of one metadata version. A denial outweighs any grant. Safe to use from any thread. */
public final class UserPermissions {
    public static final String CLUSTER_NAME = "kafka-cluster";
    static final UserPermissions UNRESTRICTED = new UserPermissions(List.of(), "", true);

    private final List<PrincipalAcls> acls;
    private final String host;
    private final boolean allowsByDefault;
    private final boolean unrestricted;
    /** A connection mostly asks about one topic again and again. */
    private volatile @Nullable Answer last;

    UserPermissions(List<PrincipalAcls> acls, String host, boolean allowsByDefault) {
        this.acls = acls.stream().filter(each -> !each.isEmpty()).toList();
        this.host = host;
        this.allowsByDefault = allowsByDefault;
        unrestricted = allowsByDefault && acls.stream().noneMatch(PrincipalAcls::deniesAnything);
    }

    public boolean isUnrestricted() {
        return unrestricted;
    }

    public boolean seesTopic(String name) {
        return allows(AclOperation.DESCRIBE, ResourceType.TOPIC, name);
    }

    public boolean seesGroup(String id) {
        return allows(AclOperation.DESCRIBE, ResourceType.GROUP, id);
    }

    public boolean seesCluster() {
        return allowsOnCluster(AclOperation.DESCRIBE);
    }

    public LagReport visiblePartOf(LagReport report) {
        return unrestricted ? report : report.visibleTo(this::seesGroup, this::seesTopic);
    }

    boolean allowsOnCluster(AclOperation operation) {
        return allows(operation, ResourceType.CLUSTER, CLUSTER_NAME);
    }

    public boolean allows(AclOperation operation, ResourceType type, String name) {
        return (authorizedOperations(type, name) & OperationBits.bit(operation)) != 0;
    }

    /** Whether there is any name for which it does. A name that an ACL gives stands for those that it matches. */
    public boolean allowsOnSome(AclOperation operation, ResourceType type) {
        return allows(operation, type, ResourcePattern.WILDCARD_RESOURCE)
                || acls.stream()
                        .flatMap(PrincipalAcls::bindings)
                        .anyMatch(acl -> acl.pattern().resourceType() == type
                                && allows(operation, type, acl.pattern().name()));
    }

    /** Clears the bits of what is not permitted, in a set of authorized operations that a client has asked for. */
    int restrict(int operations, ResourceType type, String name) {
        return operations == MetadataResponse.AUTHORIZED_OPERATIONS_OMITTED
                ? operations
                : operations & authorizedOperations(type, name);
    }

    private int authorizedOperations(ResourceType type, String name) {
        Answer answer = last;
        if (answer == null || answer.type() != type || !answer.name().equals(name)) {
            answer = new Answer(type, name, evaluateAcls(type, name));
            last = answer;
        }
        return answer.permitted();
    }

    private record Answer(ResourceType type, String name, int permitted) {}

    private int evaluateAcls(ResourceType type, String name) {
        long verdicts = allowsByDefault ? OperationBits.ALLOW_ALL : OperationBits.NONE;
        for (PrincipalAcls each : acls) {
            verdicts |= each.verdictsOn(type, name, host);
        }
        return OperationBits.permitted(verdicts);
    }
}
