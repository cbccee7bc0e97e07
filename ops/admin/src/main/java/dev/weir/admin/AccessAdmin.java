package dev.weir.admin;

import static dev.weir.admin.ClusterSession.await;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/** Users and ACLs. */
public record AccessAdmin(ClusterSession cluster) {
    public static final List<ScramMechanism> MECHANISMS =
            List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512);

    private static final int ITERATIONS = 4096;

    public static AdminRefusal noSuchUser(String name) {
        return AdminRefusal.Kind.NOT_FOUND.because("User '" + name + "' does not exist");
    }

    /** Each user's mechanisms, by name. */
    public SortedMap<String, List<ScramMechanism>> users() {
        SortedMap<String, List<ScramMechanism>> users = new TreeMap<>();
        await(cluster.admin().describeUserScramCredentials().all())
                .forEach((name, user) -> users.put(
                        name,
                        user.credentialInfos().stream()
                                .map(ScramCredentialInfo::mechanism)
                                .sorted()
                                .toList()));
        return users;
    }

    /** One password for all the {@link #MECHANISMS}. It is hashed here, and never sent. */
    public void setPassword(String user, String password) {
        MECHANISMS.forEach(mechanism -> alter(
                new UserScramCredentialUpsertion(user, new ScramCredentialInfo(mechanism, ITERATIONS), password)));
    }

    public void deleteUser(String user) {
        List<ScramMechanism> mechanisms = users().get(user);
        if (mechanisms == null) {
            throw noSuchUser(user);
        }
        mechanisms.forEach(mechanism -> alter(new UserScramCredentialDeletion(user, mechanism)));
    }

    /** Apache Kafka takes one change for each user in a request. */
    private void alter(UserScramCredentialAlteration change) {
        await(cluster.admin().alterUserScramCredentials(List.of(change)).all());
    }

    public List<AclBinding> acls(List<AclBindingFilter> filters) {
        return await(cluster.admin().describeAcls(AclBindingFilter.ANY).values()).stream()
                .filter(acl -> filters.stream().anyMatch(filter -> filter.matches(acl)))
                .toList();
    }

    /** Returns those that were refused. */
    public Map<AclBinding, KafkaException> createAcls(List<AclBinding> acls) {
        return ClusterSession.awaitEach(cluster.admin().createAcls(acls).values(), (acl, done) -> {});
    }

    /** Returns those that were deleted. */
    public Collection<AclBinding> deleteAcls(List<AclBindingFilter> filters) {
        return await(cluster.admin().deleteAcls(filters).all());
    }
}
