package dev.weir.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;

/** Binds a socket without loading the server, so that a port can be held long before it is served. */
public final class HttpPort {
    private static final int BACKLOG = 1024;

    private HttpPort() {}

    /** Port 0 picks a free one. The exception's message is a reason to show the user. */
    public static ServerSocketChannel bind(String host, int port) throws IOException {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new UnknownHostException("the host is unknown");
        }
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            socket.setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .bind(address, BACKLOG)
                    .configureBlocking(false);
            return socket;
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }
}
