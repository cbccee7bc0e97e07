package dev.weir.broker.access.store;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** The ACLs that name one principal, indexed so that a check costs the same however many resources have ACLs. */
public final class PrincipalAcls {
    public static final String ANY_HOST = "*";
    static final PrincipalAcls NONE = new PrincipalAcls(Set.of());

    private final Set<AclBinding> bindings;
    private final Map<ResourceType, Patterns> byType = new EnumMap<>(ResourceType.class);
    private final boolean deniesAnything;

    PrincipalAcls(Set<AclBinding> bindings) {
        this.bindings = Collections.unmodifiableSet(bindings);
        deniesAnything = bindings.stream().anyMatch(acl -> acl.entry().permissionType() == AclPermissionType.DENY);
        bindings.forEach(acl -> byType.computeIfAbsent(acl.pattern().resourceType(), type -> new Patterns())
                .add(acl));
    }

    public Set<AclBinding> bindings() {
        return bindings;
    }

    public boolean deniesAnything() {
        return deniesAnything;
    }

    /** The {@link Verdicts} of all the ACLs that match the resource and the client's address. */
    public long verdictsOn(ResourceType type, String name, String host) {
        Patterns patterns = byType.get(type);
        return patterns == null ? Verdicts.NONE : patterns.verdictsOn(name, host);
    }

    private static final class Patterns {
        private final Map<String, Map<String, Long>> literal = new HashMap<>();
        private final Map<String, Map<String, Long>> prefixed = new HashMap<>();
        private final TreeSet<Integer> prefixLengths = new TreeSet<>();

        void add(AclBinding acl) {
            boolean isPrefix = acl.pattern().patternType() == PatternType.PREFIXED;
            (isPrefix ? prefixed : literal)
                    .computeIfAbsent(acl.pattern().name(), name -> new HashMap<>(2))
                    .merge(canonical(acl.entry().host()), Verdicts.of(acl.entry()), (one, other) -> one | other);
            if (isPrefix) {
                prefixLengths.add(acl.pattern().name().length());
            }
        }

        /** An IPv6 address has many spellings, and a denial must not miss for that. */
        private static String canonical(String host) {
            InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
            return address == null ? host : address.getHostAddress();
        }

        long verdictsOn(String name, String host) {
            long verdicts = from(literal.get(name), host) | from(literal.get(ResourcePattern.WILDCARD_RESOURCE), host);
            for (int length : prefixLengths) {
                if (length > name.length()) {
                    break;
                }
                verdicts |= from(prefixed.get(name.substring(0, length)), host);
            }
            return verdicts;
        }

        private static long from(@Nullable Map<String, Long> byHost, String host) {
            return byHost == null
                    ? Verdicts.NONE
                    : byHost.getOrDefault(host, Verdicts.NONE) | byHost.getOrDefault(ANY_HOST, Verdicts.NONE);
        }
    }
}
