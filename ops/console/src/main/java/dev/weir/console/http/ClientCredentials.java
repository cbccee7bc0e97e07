package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;

/** What a request says and shows of its sender. Only the certificate has been checked. */
public record ClientCredentials(InetAddress address, Optional<String> certificateSubject, Optional<Password> password) {
    private static final String BASIC = "Basic ";

    public record Password(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    static ClientCredentials of(Request request) {
        EndPoint client = request.getConnectionMetaData().getConnection().getEndPoint();
        return new ClientCredentials(
                ((InetSocketAddress) client.getRemoteSocketAddress()).getAddress(),
                Optional.ofNullable(client.getSslSessionData())
                        .map(EndPoint.SslSessionData::peerCertificates)
                        .map(chain -> chain[0].getSubjectX500Principal().getName()),
                passwordIn(requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "")));
    }

    private static Optional<Password> passwordIn(String header) {
        if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.empty();
        }
        try {
            String[] parts = new String(
                            Base64.getDecoder()
                                    .decode(header.substring(BASIC.length()).strip()),
                            UTF_8)
                    .split(":", 2);
            return parts.length == 2 ? Optional.of(new Password(parts[0], parts[1])) : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
