package dev.weir.broker.catalog;

import org.apache.kafka.common.acl.AclOperation;

/** Kafka's bit sets of what a client may do to each kind of resource. With no access control, that is everything. */
public final class AuthorizedOperations {
    private static final int ON_ANYTHING =
            bits(AclOperation.DESCRIBE, AclOperation.DESCRIBE_CONFIGS, AclOperation.ALTER_CONFIGS);

    public static final int ON_GROUP = ON_ANYTHING | bits(AclOperation.READ, AclOperation.DELETE);
    public static final int ON_TOPIC = ON_GROUP | bits(AclOperation.WRITE, AclOperation.CREATE, AclOperation.ALTER);
    public static final int ON_CLUSTER = ON_ANYTHING
            | bits(AclOperation.CREATE, AclOperation.ALTER, AclOperation.CLUSTER_ACTION, AclOperation.IDEMPOTENT_WRITE);

    private AuthorizedOperations() {}

    private static int bits(AclOperation... operations) {
        int bits = 0;
        for (AclOperation operation : operations) {
            bits |= 1 << operation.code();
        }
        return bits;
    }
}
