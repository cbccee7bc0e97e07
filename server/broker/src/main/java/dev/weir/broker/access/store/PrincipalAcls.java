package dev.weir.broker.access.store;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The ACLs that name one principal, indexed so that neither a check nor a change has to look at other resources. */
public final class PrincipalAcls {
    public static final String ANY_HOST = "*";
    static final PrincipalAcls NONE = new PrincipalAcls(HashTreePMap.empty(), TreePMap.<Integer, Integer>empty(), 0);

    private static final PMap<String, Rules> NO_HOSTS = TreePMap.<String, Rules>empty();

    private final PMap<Pattern, PMap<String, Rules>> byPatternAndHost;

    /** How many prefixed ACLs have a name of each length, shortest first. */
    private final PMap<Integer, Integer> prefixLengths;

    private final int denials;

    private record Pattern(ResourceType type, PatternType patternType, String name) {
        static Pattern of(AclBinding acl) {
            return new Pattern(
                    acl.pattern().resourceType(),
                    acl.pattern().patternType(),
                    acl.pattern().name());
        }
    }

    /** Those for one pattern and one host. */
    private record Rules(List<AclBinding> acls, long verdicts) {
        static final Rules EMPTY = of(List.of());

        static Rules of(List<AclBinding> acls) {
            return new Rules(
                    acls,
                    acls.stream()
                            .mapToLong(acl -> OperationBits.of(acl.entry()))
                            .reduce(OperationBits.NONE, (one, other) -> one | other));
        }
    }

    private PrincipalAcls(
            PMap<Pattern, PMap<String, Rules>> byPatternAndHost, PMap<Integer, Integer> prefixLengths, int denials) {
        this.byPatternAndHost = byPatternAndHost;
        this.prefixLengths = prefixLengths;
        this.denials = denials;
    }

    public boolean isEmpty() {
        return byPatternAndHost.isEmpty();
    }

    public Stream<AclBinding> bindings() {
        return byPatternAndHost.values().stream().flatMap(PrincipalAcls::bindingsOf);
    }

    private static Stream<AclBinding> bindingsOf(PMap<String, Rules> byHost) {
        return byHost.values().stream().flatMap(rules -> rules.acls().stream());
    }

    Stream<AclBinding> candidatesFor(ResourcePatternFilter filter) {
        return filter.resourceType() != ResourceType.ANY && filter.patternType().isSpecific() && filter.name() != null
                ? bindingsOf(hostsOf(new Pattern(filter.resourceType(), filter.patternType(), filter.name())))
                : bindings();
    }

    boolean contains(AclBinding acl) {
        return hostsOf(Pattern.of(acl))
                .getOrDefault(hostOf(acl), Rules.EMPTY)
                .acls()
                .contains(acl);
    }

    public boolean deniesAnything() {
        return denials > 0;
    }

    /** The {@link OperationBits} of all the ACLs that match the resource and the client's address. */
    public long verdictsOn(ResourceType type, String name, String host) {
        long verdicts = verdictsOf(new Pattern(type, PatternType.LITERAL, name), host)
                | verdictsOf(new Pattern(type, PatternType.LITERAL, ResourcePattern.WILDCARD_RESOURCE), host);
        for (int length : prefixLengths.keySet()) {
            if (length > name.length()) {
                break;
            }
            verdicts |= verdictsOf(new Pattern(type, PatternType.PREFIXED, name.substring(0, length)), host);
        }
        return verdicts;
    }

    private long verdictsOf(Pattern pattern, String host) {
        PMap<String, Rules> byHost = hostsOf(pattern);
        return byHost.getOrDefault(host, Rules.EMPTY).verdicts()
                | byHost.getOrDefault(ANY_HOST, Rules.EMPTY).verdicts();
    }

    private PMap<String, Rules> hostsOf(Pattern pattern) {
        return byPatternAndHost.getOrDefault(pattern, NO_HOSTS);
    }

    /** An IPv6 address has many spellings, and a denial must not miss for that. */
    private static String hostOf(AclBinding acl) {
        InetAddress address =
                NetUtil.createInetAddressFromIpAddressString(acl.entry().host());
        return address == null ? acl.entry().host() : address.getHostAddress();
    }

    /** For an ACL that is absent if it is to be present, and the other way round. */
    PrincipalAcls with(AclBinding acl, boolean isPresent) {
        Pattern pattern = Pattern.of(acl);
        String host = hostOf(acl);
        PMap<String, Rules> byHost = hostsOf(pattern);
        Stream<AclBinding> before = byHost.getOrDefault(host, Rules.EMPTY).acls().stream();
        List<AclBinding> acls = (isPresent
                        ? Stream.concat(before, Stream.of(acl))
                        : before.filter(other -> !other.equals(acl)))
                .toList();
        byHost = acls.isEmpty() ? byHost.minus(host) : byHost.plus(host, Rules.of(acls));
        int step = isPresent ? 1 : -1;
        return new PrincipalAcls(
                byHost.isEmpty() ? byPatternAndHost.minus(pattern) : byPatternAndHost.plus(pattern, byHost),
                pattern.patternType() == PatternType.PREFIXED
                        ? prefixLengthsWith(pattern.name().length(), step)
                        : prefixLengths,
                denials + (acl.entry().permissionType() == AclPermissionType.DENY ? step : 0));
    }

    private PMap<Integer, Integer> prefixLengthsWith(int length, int step) {
        int count = prefixLengths.getOrDefault(length, 0) + step;
        return count == 0 ? prefixLengths.minus(length) : prefixLengths.plus(length, count);
    }
}
