package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** What a request says and shows of its sender. Only the certificate has been checked. */
public record ClientCredentials(InetAddress address, Optional<String> certificateSubject, Optional<Password> password) {
    private static final String BASIC = "Basic ";

    public record Password(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    static ClientCredentials of(Channel channel, HttpHeaders headers) {
        SocketAddress client = channel.remoteAddress();
        return new ClientCredentials(
                ((InetSocketAddress) client).getAddress(),
                subjectOf(channel.pipeline().get(SslHandler.class)),
                passwordIn(headers.get(HttpHeaderNames.AUTHORIZATION, "")));
    }

    private static Optional<String> subjectOf(@Nullable SslHandler tls) {
        try {
            return tls == null
                    ? Optional.empty()
                    : Optional.of(tls.engine().getSession().getPeerPrincipal().getName());
        } catch (SSLPeerUnverifiedException noCertificate) {
            return Optional.empty();
        }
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
