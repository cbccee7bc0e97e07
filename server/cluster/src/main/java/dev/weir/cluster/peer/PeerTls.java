package dev.weir.cluster.peer;

import dev.weir.broker.tls.PemContext;
import dev.weir.broker.tls.PemFiles;
import dev.weir.nodesettings.Endpoint;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import java.io.IOException;

/** Mutual TLS between nodes: whoever has a certificate from the peers' authority is a peer. */
public record PeerTls(PemContext server, PemContext client) implements AutoCloseable {
    /** The exception's message names the file at fault. */
    public static PeerTls load(PemFiles files) throws IOException {
        PemContext server = PemContext.forServer(files, ClientAuth.REQUIRE);
        try {
            return new PeerTls(server, PemContext.forClient(files));
        } catch (IOException failure) {
            server.close();
            throw failure;
        }
    }

    void secureIncoming(Channel channel) {
        channel.pipeline().addFirst(server.current().newHandler(channel.alloc()));
    }

    /** The peer's certificate must name the host. */
    void secureOutgoing(Channel channel, Endpoint peer) {
        channel.pipeline().addFirst(client.current().newHandler(channel.alloc(), peer.host(), peer.port()));
    }

    @Override
    public void close() {
        server.close();
        client.close();
    }
}
