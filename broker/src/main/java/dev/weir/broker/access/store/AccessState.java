package dev.weir.broker.access.store;

import dev.weir.broker.stored.FieldReader;
import dev.weir.log.table.TableChange;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/** All ACLs, users and quotas as of one metadata version. It is made from stored records and nothing else. */
public record AccessState(Acls acls, Map<String, User> users, Map<ClientQuotaEntity, Map<String, Double>> quotas) {
    public static final AccessState EMPTY = new AccessState(Acls.NONE, Map.of(), Map.of());

    /** Throws {@link UnreadableRecordException} for a record that this release does not know. */
    public AccessState with(List<TableChange> changes) {
        Map<AclBinding, Boolean> aclIsPresent = new LinkedHashMap<>();
        Map<String, User> nextUsers = new HashMap<>(users);
        Map<ClientQuotaEntity, Map<String, Double>> nextQuotas = new HashMap<>(quotas);
        for (TableChange change : changes) {
            FieldReader key = FieldReader.key("access", change.key());
            byte[] value = change.value();
            byte type = key.int8();
            switch (type) {
                case AccessRecords.ACL -> aclIsPresent.put(AccessRecords.readAcl(key, value), value != null);
                case AccessRecords.USER ->
                    nextUsers.compute(
                            key.string(), (name, old) -> value == null ? null : AccessRecords.readUser(value));
                case AccessRecords.QUOTA ->
                    nextQuotas.compute(
                            AccessRecords.readEntity(key),
                            (entity, old) -> value == null ? null : AccessRecords.readQuota(value));
                default -> throw key.unknown("type", type);
            }
        }
        return new AccessState(
                acls.with(aclIsPresent),
                Collections.unmodifiableMap(nextUsers),
                Collections.unmodifiableMap(nextQuotas));
    }
}
