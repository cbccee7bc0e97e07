package dev.weir.broker.access.store;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.table.TableChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** The stored form of ACLs, users and quotas, as docs/internals/metadata-format.md describes it. */
public final class AccessRecords {
    public static final byte ACL = 7;
    public static final byte USER = 8;
    public static final byte QUOTA = 9;
    private static final byte VERSION = 0;

    private AccessRecords() {}

    public static TableChange putAcl(AclBinding acl) {
        return TableChange.put(keyOf(acl), FieldWriter.value(VERSION).toBytes());
    }

    public static TableChange removeAcl(AclBinding acl) {
        return TableChange.remove(keyOf(acl));
    }

    /** A user with no credentials is removed. */
    public static TableChange putUser(String name, UserCredentials user) {
        byte[] key = FieldWriter.key(USER).string(name).toBytes();
        FieldWriter value = FieldWriter.value(VERSION)
                .bool(user.superuser())
                .list(
                        user.credentials().entrySet(),
                        (out, entry) -> out.int8(entry.getKey().type())
                                .int32(entry.getValue().iterations())
                                .bytes(entry.getValue().salt())
                                .bytes(entry.getValue().storedKey())
                                .bytes(entry.getValue().serverKey()));
        return user.credentials().isEmpty() ? TableChange.remove(key) : TableChange.put(key, value.toBytes());
    }

    /** An entity with no values is removed. */
    public static TableChange putQuota(ClientQuotaEntity entity, Map<String, Double> values) {
        byte[] key = FieldWriter.key(QUOTA)
                .list(
                        new TreeMap<>(entity.entries()).entrySet(),
                        (out, part) -> out.string(part.getKey()).nullableString(part.getValue()))
                .toBytes();
        FieldWriter value = FieldWriter.value(VERSION)
                .list(
                        new TreeMap<>(values).entrySet(),
                        (out, entry) -> out.string(entry.getKey()).int64(Double.doubleToLongBits(entry.getValue())));
        return values.isEmpty() ? TableChange.remove(key) : TableChange.put(key, value.toBytes());
    }

    private static byte[] keyOf(AclBinding acl) {
        return FieldWriter.key(ACL)
                .int8(acl.pattern().resourceType().code())
                .int8(acl.pattern().patternType().code())
                .string(acl.pattern().name())
                .string(acl.entry().principal())
                .string(acl.entry().host())
                .int8(acl.entry().operation().code())
                .int8(acl.entry().permissionType().code())
                .toBytes();
    }

    /** A rule that is not understood stops the start, since it may be one that denies. */
    static AclBinding readAcl(FieldReader key, byte @Nullable [] value) {
        if (value != null) {
            FieldReader.value("ACL", value, VERSION);
        }
        ResourceType type = readCode(key, "resource type", ResourceType::fromCode);
        PatternType pattern = readCode(key, "pattern type", PatternType::fromCode);
        return new AclBinding(
                new ResourcePattern(type, key.string(), pattern),
                new AccessControlEntry(
                        key.string(),
                        key.string(),
                        readCode(key, "operation", AclOperation::fromCode),
                        readCode(key, "permission", AclPermissionType::fromCode)));
    }

    private static <E extends Enum<E>> E readCode(FieldReader in, String field, Function<Byte, E> byCode) {
        byte code = in.int8();
        E found = byCode.apply(code);
        if (Set.of("UNKNOWN", "ANY", "MATCH").contains(found.name())) {
            throw in.unknown(field, code);
        }
        return found;
    }

    static UserCredentials readUser(byte[] value) {
        FieldReader in = FieldReader.value("user", value, VERSION);
        return new UserCredentials(in.bool(), mapOf(in.list(AccessRecords::readCredential)));
    }

    private static Map.Entry<ScramMechanism, ScramCredential> readCredential(FieldReader in) {
        ScramMechanism mechanism = in.oneOf("mechanism", ScramMechanism.values(), ScramMechanism::type);
        int iterations = in.int32();
        return Map.entry(mechanism, new ScramCredential(in.bytes(), in.bytes(), in.bytes(), iterations));
    }

    static ClientQuotaEntity readEntity(FieldReader key) {
        Map<String, @Nullable String> parts = new HashMap<>();
        for (int left = key.int32(); left > 0; left--) {
            parts.put(key.string(), key.nullableString());
        }
        return new ClientQuotaEntity(parts);
    }

    static Map<String, Double> readQuota(byte[] value) {
        return mapOf(FieldReader.value("quota", value, VERSION)
                .list(in -> Map.entry(in.string(), Double.longBitsToDouble(in.int64()))));
    }

    private static <K, V> Map<K, V> mapOf(List<Map.Entry<K, V>> entries) {
        return entries.stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue, (first, last) -> last));
    }
}
