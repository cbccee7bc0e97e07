package dev.weir.broker.access.store;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclBinding;

/** Every ACL, by the principal that it names. A change rebuilds the index of those principals alone. */
public final class Acls {
    public static final String EVERY_USER = "User:*";
    static final Acls NONE = new Acls(Map.of());

    private final Map<String, PrincipalAcls> byPrincipal;

    private Acls(Map<String, PrincipalAcls> byPrincipal) {
        this.byPrincipal = byPrincipal;
    }

    public PrincipalAcls naming(String principal) {
        return byPrincipal.getOrDefault(principal, PrincipalAcls.NONE);
    }

    public Stream<AclBinding> all() {
        return byPrincipal.values().stream().flatMap(acls -> acls.bindings().stream());
    }

    public boolean contains(AclBinding acl) {
        return naming(acl.entry().principal()).bindings().contains(acl);
    }

    public int size() {
        return byPrincipal.values().stream()
                .mapToInt(acls -> acls.bindings().size())
                .sum();
    }

    Acls with(Map<AclBinding, Boolean> isPresent) {
        Map<String, Set<AclBinding>> changed = new HashMap<>();
        isPresent.forEach((acl, present) -> {
            Set<AclBinding> bindings = changed.computeIfAbsent(
                    acl.entry().principal(),
                    principal -> new LinkedHashSet<>(naming(principal).bindings()));
            if (present) {
                bindings.add(acl);
            } else {
                bindings.remove(acl);
            }
        });
        Map<String, PrincipalAcls> next = new TreeMap<>(byPrincipal);
        changed.forEach((principal, bindings) ->
                next.compute(principal, (unused, old) -> bindings.isEmpty() ? null : new PrincipalAcls(bindings)));
        return new Acls(next);
    }
}
