package dev.weir.connectors.sql;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Properties;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.util.PSQLException;

/** The factories that the driver is given by name. Their sockets write through a {@link StartupFilter}. */
public final class PostgresSockets {
    /** As {@code sslrootcert}, the JVM's trust store. */
    static final String SYSTEM_ROOTS = "system";

    private PostgresSockets() {}

    /** The driver asks only for sockets that are not yet connected. */
    public static final class Plain extends SocketFactory {
        public Plain() {}

        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public OutputStream getOutputStream() throws IOException {
                    return new StartupFilter(super.getOutputStream());
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }

    /** Checks certificates as the driver's own factory does, and knows {@code sslrootcert=system} too. */
    public static final class Tls extends LibPQFactory {
        public Tls(Properties properties) throws PSQLException {
            super(trustsSystem(properties) ? new Properties() : properties);
            if (trustsSystem(properties)) {
                factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
            }
        }

        @Override
        public Socket createSocket(Socket socket, String host, int port, boolean autoClose) throws IOException {
            return new FilteredTlsSocket((SSLSocket) super.createSocket(socket, host, port, autoClose));
        }

        private static boolean trustsSystem(Properties properties) {
            return SYSTEM_ROOTS.equals(properties.getProperty("sslrootcert"));
        }
    }
}
