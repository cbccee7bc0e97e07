package dev.weir.connectors.mqtt;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;

/**
 * Sockets that send at once. The client leaves Nagle's algorithm on, which adds 40 ms to many a confirmation. It makes only
 * unconnected sockets, and tells by a factory's class whether that is for TLS.
 */
final class NoDelaySockets {
    private NoDelaySockets() {}

    static SocketFactory plain() {
        return new SocketFactory() {
            @Override
            public Socket createSocket() throws IOException {
                return withoutDelay(new Socket());
            }

            @Override
            public Socket createSocket(String host, int port) throws IOException {
                return withoutDelay(new Socket(host, port));
            }

            @Override
            public Socket createSocket(InetAddress host, int port) throws IOException {
                return withoutDelay(new Socket(host, port));
            }

            @Override
            public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
                return withoutDelay(new Socket(host, port, local, localPort));
            }

            @Override
            public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
                    throws IOException {
                return withoutDelay(new Socket(host, port, local, localPort));
            }
        };
    }

    static SocketFactory secure(SSLSocketFactory tls) {
        return new SSLSocketFactory() {
            @Override
            public Socket createSocket() throws IOException {
                return withoutDelay(tls.createSocket());
            }

            @Override
            public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
                return withoutDelay(tls.createSocket(plain, host, port, autoClose));
            }

            @Override
            public Socket createSocket(String host, int port) throws IOException {
                return withoutDelay(tls.createSocket(host, port));
            }

            @Override
            public Socket createSocket(InetAddress host, int port) throws IOException {
                return withoutDelay(tls.createSocket(host, port));
            }

            @Override
            public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
                return withoutDelay(tls.createSocket(host, port, local, localPort));
            }

            @Override
            public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
                    throws IOException {
                return withoutDelay(tls.createSocket(host, port, local, localPort));
            }

            @Override
            public String[] getDefaultCipherSuites() {
                return tls.getDefaultCipherSuites();
            }

            @Override
            public String[] getSupportedCipherSuites() {
                return tls.getSupportedCipherSuites();
            }
        };
    }

    private static Socket withoutDelay(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        return socket;
    }
}
