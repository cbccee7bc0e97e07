package dev.weir.cluster.peer;

import dev.weir.broker.tls.PemContext;
import dev.weir.broker.tls.PemFiles;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslHandler;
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

    SslHandler forIncoming(ByteBufAllocator allocator) {
        return server.current().newHandler(allocator);
    }

    /** The peer's certificate must name the host. */
    SslHandler forOutgoing(ByteBufAllocator allocator, Endpoint peer) {
        return client.current().newHandler(allocator, peer.host(), peer.port());
    }

    @Override
    public void close() {
        server.close();
        client.close();
    }
}
