package dev.weir.connectors.socket;

import dev.weir.connectors.tls.ListenerTls;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** One connection. It is made on a channel, so that an interrupt ends a read or a write that waits. */
record SocketStreams(InputStream in, OutputStream out, Closeable channel) implements Closeable {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int READ_BYTES = 64 << 10;

    private interface Encryption {
        SSLSocket over(Socket socket, InetSocketAddress peer) throws IOException;
    }

    static SocketStreams connect(SocketEndpoint endpoint, Optional<SSLContext> tls) throws IOException {
        SocketAddress address = endpoint.resolve("localhost");
        if (endpoint.network().equals("udp")) {
            return over(DatagramChannel.open().connect(address));
        } else if (!(address instanceof InetSocketAddress)) {
            return over(SocketChannel.open(address));
        }
        SocketChannel channel = SocketChannel.open();
        try {
            channel.socket().connect(address, TIMEOUT_MILLIS);
            return of(
                    channel,
                    tls.map(context -> (socket, peer) -> (SSLSocket) context.getSocketFactory()
                            .createSocket(socket, peer.getHostString(), peer.getPort(), true)));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static SocketStreams accepted(SocketChannel channel, Optional<ListenerTls> tls) throws IOException {
        return of(channel, tls.map(listener -> (socket, peer) -> listener.over(socket)));
    }

    private static SocketStreams of(SocketChannel channel, Optional<Encryption> tls) throws IOException {
        if (!(channel.getRemoteAddress() instanceof InetSocketAddress peer)) {
            return over(channel);
        }
        KeepAlive.enable(channel);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        if (tls.isEmpty()) {
            return over(channel);
        }
        SSLSocket secure = tls.get().over(channel.socket(), peer);
        secure.setSoTimeout(TIMEOUT_MILLIS);
        secure.startHandshake();
        secure.setSoTimeout(0);
        return new SocketStreams(
                new BufferedInputStream(secure.getInputStream(), READ_BYTES), secure.getOutputStream(), channel);
    }

    /** The JDK's streams over a socket's own channel share a lock, with which a read would hold up every write. */
    private static SocketStreams over(ByteChannel channel) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int octet) throws IOException {
                write(new byte[] {(byte) octet});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (ByteBuffer left = ByteBuffer.wrap(bytes, offset, length); left.hasRemaining(); ) {
                    channel.write(left);
                }
            }
        };
        return new SocketStreams(new BufferedInputStream(Channels.newInputStream(channel), READ_BYTES), out, channel);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
