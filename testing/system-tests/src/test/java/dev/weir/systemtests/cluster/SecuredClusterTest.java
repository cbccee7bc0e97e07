package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.channel.ChannelCall;
import dev.weir.channel.ChannelClient;
import dev.weir.embedded.Weir;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecuredClusterTest {
    private static Weir.Builder withPeerTls(Weir.Builder node, TlsIdentity own, Path trusted) {
        return node.set("peer_tls_cert_file", own.certificate().toString())
                .set("peer_tls_key_file", own.key().toString())
                .set("peer_tls_ca_file", trusted.toString());
    }

    @Test
    void usersAndAclsHoldOnEveryNodeOverTlsBetweenPeers(@TempDir Path directory) throws Exception {
        TlsIdentity peer = TlsIdentity.create(directory, "peer");
        try (var nodes = Nodes.started(
                directory,
                3,
                (id, node) -> withPeerTls(node, peer, peer.certificate())
                        .set("enable_sasl", "true")
                        .set("bootstrap_user", "admin:secret"))) {
            String admin = " --user admin --password secret";
            nodes.cli().out("cluster status --wait-healthy --max-wait 120" + admin);
            nodes.cli().out("user create ada --new-password lovelace" + admin);
            nodes.cli().out("acl create --allow ada -o create,write,read --topic ada- --prefixed" + admin);

            for (int id = 1; id <= 3; id++) {
                var cli = new CliFixture(nodes.node(id).bootstrapServers(), "", false);
                String ada = " --user ada --password lovelace";
                cli.out("topic create ada-" + id + ada);
                assertThat(cli.failure("topic create other" + ada)).contains("needs CREATE");
                assertThat(cli.failure("cluster status" + ada)).contains("needs DESCRIBE_CONFIGS");
                var config = new Clients(cli.brokers())
                        .as("ada", "lovelace", "PLAIN")
                        .config(Map.of());
                try (var channel = new ChannelClient(config)) {
                    var order = new ChannelCall.ClusterChange(ClusterChanges.ADD, "4@127.0.0.1:1");
                    assertThatThrownBy(() -> channel.askAnyNode(ChannelCall.CHANGE_CLUSTER, order, Clusters.PATIENCE))
                            .isInstanceOf(ClusterAuthorizationException.class);
                }
            }
            nodes.cli().out("acl create --allow ada -o describe_configs --cluster" + admin);
            nodes.cli().out("cluster status --user ada --password lovelace");
            assertThat(nodes.cli().failure("cluster recover --dry-run --user ada --password lovelace"))
                    .contains("needs ALTER_CONFIGS");
            Clients asAda = nodes.clients().as("ada", "lovelace", "SCRAM-SHA-512");
            Topics.write(asAda, new TopicPartition("ada-1", 0), "none", List.of("a"));
            assertThat(Topics.read(asAda, new TopicPartition("ada-1", 0))).containsExactly("a");
        }
    }

    @ParameterizedTest
    @CsvSource({"stranger, 127.0.0.1, TLS", "peer, localhost, localhost"})
    void aCertificateOfAnotherAuthorityOrHostMakesNoPeer(
            String name, String host, String complaint, @TempDir Path directory) throws Exception {
        TlsIdentity peer = TlsIdentity.create(directory, "peer");
        TlsIdentity second = name.equals("peer") ? peer : TlsIdentity.create(directory, name);
        String peers = "1@127.0.0.1:%d,2@%s:%d".formatted(Ports.free(), host, Ports.free());
        Weir.Builder other = Weir.builder().set("node_id", "2").set("peers", peers);
        try (Weir stranger = withPeerTls(other, second, peer.certificate()).start();
                BrokerProcess first = WeirProcess.serve(
                        WeirProcess.fromClassPath(),
                        directory,
                        "--node-id=1",
                        "--peers=" + peers,
                        "--set=raft_election_timeout_ms=500",
                        "--set=peer_tls_cert_file=" + peer.certificate(),
                        "--set=peer_tls_key_file=" + peer.key(),
                        "--set=peer_tls_ca_file=" + peer.certificate())) {
            first.start();
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(first.log()).containsPattern("waits for node 2 \\(.*" + complaint));
            assertThat(first.log()).doesNotContain("Connected to node");
            assertThat(stranger.refusal()).isNotDone();
        }
    }

    @Test
    void withSaslAPeerPortBeyondLoopbackNeedsTls() {
        int port = Ports.free();
        Weir.Builder node = Weir.builder()
                .set("node_id", "1")
                .set("peers", "1@127.0.0.1:" + port)
                .set("peer_listen", "0.0.0.0:" + port)
                .set("enable_sasl", "true");

        assertThatThrownBy(node::start)
                .hasMessageContaining("enable_sasl is set, but other machines could use the peer port")
                .hasMessageContaining("peer_tls_cert_file");
    }
}
