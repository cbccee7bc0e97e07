package dev.weir.broker.access.store;

import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;

/**
 * What some ACLs say of one resource, in a long that is combined by OR. The low half has a bit for each operation that is
 * allowed, at its Kafka code, and the high half for each that is denied.
 */
public final class OperationBits {
    public static final long NONE = 0;
    public static final long ALLOW_ALL = 0xffff_ffffL;

    private OperationBits() {}

    /** As in Kafka, allowing an operation may allow describing, but denying one denies no other. */
    public static long of(AccessControlEntry entry) {
        long named = entry.operation() == AclOperation.ALL ? ALLOW_ALL : bit(entry.operation());
        if (entry.permissionType() == AclPermissionType.DENY) {
            return named << Integer.SIZE;
        }
        return switch (entry.operation()) {
            case READ, WRITE, DELETE, ALTER -> named | bit(AclOperation.DESCRIBE);
            case ALTER_CONFIGS -> named | bit(AclOperation.DESCRIBE_CONFIGS);
            default -> named;
        };
    }

    /** A bit for each operation that is allowed and not denied. */
    public static int permitted(long verdicts) {
        return (int) (verdicts & ~(verdicts >>> Integer.SIZE));
    }

    public static int bit(AclOperation operation) {
        return 1 << operation.code();
    }
}
