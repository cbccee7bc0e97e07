package dev.weir.broker.access.store;

import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** Every ACL, by the principal that it names. */
public final class AclIndex {
    public static final String EVERY_USER = "User:*";
    static final AclIndex NONE = new AclIndex(TreePMap.<String, PrincipalAcls>empty(), 0);

    private final PMap<String, PrincipalAcls> byPrincipal;
    private final int size;

    private AclIndex(PMap<String, PrincipalAcls> byPrincipal, int size) {
        this.byPrincipal = byPrincipal;
        this.size = size;
    }

    public PrincipalAcls forPrincipal(String principal) {
        return byPrincipal.getOrDefault(principal, PrincipalAcls.NONE);
    }

    public Stream<AclBinding> all() {
        return byPrincipal.values().stream().flatMap(PrincipalAcls::bindings);
    }

    /** Those that the filter may match, which are few if it names a principal and a resource. */
    public Stream<AclBinding> candidatesFor(AclBindingFilter filter) {
        String principal = filter.entryFilter().principal();
        return principal == null ? all() : forPrincipal(principal).candidatesFor(filter.patternFilter());
    }

    public boolean contains(AclBinding acl) {
        return forPrincipal(acl.entry().principal()).contains(acl);
    }

    public int size() {
        return size;
    }

    AclIndex with(AclBinding acl, boolean isPresent) {
        if (contains(acl) == isPresent) {
            return this;
        }
        String principal = acl.entry().principal();
        PrincipalAcls next = forPrincipal(principal).with(acl, isPresent);
        return new AclIndex(
                next.isEmpty() ? byPrincipal.minus(principal) : byPrincipal.plus(principal, next),
                size + (isPresent ? 1 : -1));
    }
}
