package dev.weir.broker.access.store;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * All ACLs, users and quotas as of one metadata version. It is made from stored records and nothing else. The next version
 * shares all that has not changed, so a change costs the same however much there is.
 */
public record AccessState(
        AclIndex acls, PMap<String, UserCredentials> users, PMap<ClientQuotaEntity, Map<String, Double>> quotas) {
    public static final AccessState EMPTY = new AccessState(AclIndex.NONE, HashTreePMap.empty(), HashTreePMap.empty());

    /** Throws {@link UnreadableRecordException} for a record that this release does not know. */
    public AccessState with(List<TableChange> changes) {
        AccessState state = this;
        for (TableChange change : changes) {
            state = state.with(FieldReader.key("access", change.key()), change.value());
        }
        return state;
    }

    private AccessState with(FieldReader key, byte @Nullable [] value) {
        byte type = key.int8();
        return switch (type) {
            case AccessRecords.ACL ->
                new AccessState(acls.with(AccessRecords.readAcl(key, value), value != null), users, quotas);
            case AccessRecords.USER ->
                new AccessState(
                        acls,
                        value == null
                                ? users.minus(key.string())
                                : users.plus(key.string(), AccessRecords.readUser(value)),
                        quotas);
            case AccessRecords.QUOTA -> {
                ClientQuotaEntity entity = AccessRecords.readEntity(key);
                yield new AccessState(
                        acls,
                        users,
                        value == null ? quotas.minus(entity) : quotas.plus(entity, AccessRecords.readQuota(value)));
            }
            default -> throw key.unknown("type", type);
        };
    }
}
