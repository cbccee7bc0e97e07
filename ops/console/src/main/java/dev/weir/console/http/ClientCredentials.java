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
public record ClientCredentials(InetAddress address, Optional<String> certificateSubject, Optional<Login> login) {
    private static final String BASIC = "Basic ";
    private static final String BEARER = "Bearer ";

    /** What an {@code Authorization} header holds. Printing one shows no secret. */
    public sealed interface Login {}

    public record Token(String value) implements Login {
        @Override
        public String toString() {
            return "a token";
        }
    }

    public record Password(String user, String password) implements Login {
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
                loginIn(requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "")));
    }

    private static Optional<Login> loginIn(String header) {
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return Optional.of(new Token(header.substring(BEARER.length()).strip()));
        }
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
