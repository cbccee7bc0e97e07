package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Component;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsBlockTest {
    private static TlsIdentity server;
    private static TlsIdentity stranger;

    @BeforeAll
    static void createIdentities(@TempDir Path directory) throws Exception {
        server = TlsIdentity.create(directory, "server");
        stranger = TlsIdentity.create(directory, "stranger");
    }

    @Test
    void aTrustedServerIsAcceptedUnderItsOwnNameOnly() throws Exception {
        String trusting = "{root_cas_file: " + server.certificate() + "}";
        assertThat(greeting(trusting, Ports.LOOPBACK)).isEqualTo(7);
        assertThatThrownBy(() -> greeting(trusting, "other.example"))
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("other.example");
    }

    @Test
    void anUnknownServerIsRefusedUnlessTheCheckIsSkipped() throws Exception {
        for (String block : List.of("{}", "{root_cas_file: " + stranger.certificate() + "}")) {
            assertThatThrownBy(() -> greeting(block, Ports.LOOPBACK)).isInstanceOf(SSLHandshakeException.class);
        }
        assertThat(greeting("{skip_cert_verify: true}", "other.example")).isEqualTo(7);
    }

    @Test
    void aKeyThatIsNotTheCertificatesIsNamed() {
        assertThatThrownBy(() -> blockOf("{client_certs: [{cert_file: %s, key_file: %s}]}"
                                .formatted(server.certificate(), stranger.key()))
                        .context())
                .hasMessage(stranger.key() + " is not the key of the first certificate in " + server.certificate());
    }

    /** Connects to loopback, as though that were the host of this name. */
    private static int greeting(String block, String name) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = TlsBlock.serverContext(server.certificate(), server.key())
                        .getServerSocketFactory()
                        .createServerSocket(0, 1, loopback);
                Socket plain = new Socket(loopback, listener.getLocalPort())) {
            var greeter = new FutureTask<>(() -> {
                try (Socket client = listener.accept()) {
                    client.getOutputStream().write(7);
                    return client.getInputStream().read();
                }
            });
            new Thread(greeter).start();
            plain.setSoTimeout(30_000);
            return blockOf(block)
                    .context()
                    .getSocketFactory()
                    .createSocket(plain, name, listener.getLocalPort(), true)
                    .getInputStream()
                    .read();
        }
    }

    static TlsBlock blockOf(String yaml) {
        AtomicReference<TlsBlock> block = new AtomicReference<>();
        try (var tester = new ComponentTester(Component.processor("tls", "", TlsBlock.TYPE, (tls, context) -> {
            block.set(tls);
            return List::of;
        }))) {
            tester.processor("tls: " + yaml);
        }
        return block.get();
    }
}
