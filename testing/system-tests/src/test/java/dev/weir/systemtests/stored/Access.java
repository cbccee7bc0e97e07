package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Ports;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A user with a password for each mechanism, its ACLs and its quota. */
final class Access implements Content {
    static final List<ScramMechanism> MECHANISMS = List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512);
    private static final Map<String, Double> QUOTA = Map.of("consumer_byte_rate", 5e6);

    @Override
    public void write(Node node, String name) throws Exception {
        for (ScramMechanism mechanism : MECHANISMS) {
            var credential =
                    new UserScramCredentialUpsertion(name, new ScramCredentialInfo(mechanism, 4096), Node.PASSWORD);
            node.admin.alterUserScramCredentials(List.of(credential)).all().get();
        }
        node.admin.createAcls(aclsOf(name)).all().get();
        List<ClientQuotaAlteration.Op> rates = QUOTA.entrySet().stream()
                .map(rate -> new ClientQuotaAlteration.Op(rate.getKey(), rate.getValue()))
                .toList();
        node.admin
                .alterClientQuotas(List.of(new ClientQuotaAlteration(entityOf(name), rates)))
                .all()
                .get();
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(node.admin.describeAcls(AclBindingFilter.ANY).values().get())
                .filteredOn(acl -> acl.entry().principal().equals("User:" + name))
                .containsExactlyInAnyOrderElementsOf(aclsOf(name));
        assertThat(node.admin
                        .describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .containsEntry(entityOf(name), QUOTA);
    }

    /** For a node with {@code enable_sasl}. */
    static void checkLogins(Node node, String name) throws Exception {
        for (ScramMechanism mechanism : MECHANISMS) {
            try (Admin user = node.clients
                    .as(name, Node.PASSWORD, mechanism.mechanismName())
                    .admin()) {
                assertThat(user.listTopics().names().get())
                        .contains(name + "-events")
                        .doesNotContain(name + "-ledger")
                        .allMatch(topic -> topic.startsWith(name));
            }
        }
        try (Admin superuser =
                node.clients.as(Node.SUPERUSER, Node.PASSWORD, "PLAIN").admin()) {
            assertThat(superuser.listTopics().names().get()).contains(name + "-ledger");
        }
    }

    private static List<AclBinding> aclsOf(String name) {
        return List.of(
                new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, name, PatternType.PREFIXED),
                        new AccessControlEntry("User:" + name, "*", AclOperation.READ, AclPermissionType.ALLOW)),
                new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, name + "-ledger", PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:" + name, Ports.LOOPBACK, AclOperation.ALL, AclPermissionType.DENY)));
    }

    private static ClientQuotaEntity entityOf(String name) {
        return new ClientQuotaEntity(Map.of(ClientQuotaEntity.USER, name));
    }
}
