package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.harness.Ports;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void aPortIsKeptFromConnectionsBeforeItsServerStartsAndWhileItIsDown() throws Exception {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
        for (int start = 0; start < 2; start++) {
            try (var outgoing = new Socket()) {
                assertThatThrownBy(() -> outgoing.bind(address)).isInstanceOf(BindException.class);
            }
            try (var server = new ServerSocket(address.getPort(), 1, address.getAddress());
                    var client = new Socket(address.getAddress(), address.getPort());
                    var accepted = server.accept()) {
                assertThat(accepted.getPort()).isEqualTo(client.getLocalPort());
            }
        }
    }
}
