package dev.weir.connectors.tls;

import dev.weir.pem.PemText;
import dev.weir.pem.SelfSignedCertificate;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509TrustManager;

/** The {@code tls} block of {@code socket_server}, with its files read. */
public final class ListenerTls {
    private enum ClientAuth {
        NO,
        REQUEST,
        REQUIRE_ANY,
        REQUIRE_VALID,
        VERIFY_IF_GIVEN
    }

    private static final Field<Optional<String>> CERT_FILE =
            Field.optional("cert_file", Type.string(), "The server's certificate, as PEM.");
    private static final Field<Optional<String>> KEY_FILE = Field.optional("key_file", Type.string(), "Its key.");
    private static final Field<Boolean> SELF_SIGNED = Field.withDefault(
            "self_signed",
            Type.bool(),
            "false",
            "Without those files, make a certificate at each start. Only a client that checks none accepts it.");
    private static final Field<ClientAuth> CLIENT_AUTH = Field.withDefault(
            "client_auth",
            Type.choice(ClientAuth.class),
            "no",
            "Whether a client is asked for a certificate. Only `require_valid` with `root_cas_file` keeps strangers out.");
    private static final Field<Optional<String>> ROOT_CAS_FILE = Field.optional(
            "root_cas_file",
            Type.string(),
            "The authorities of clients' certificates, as PEM. Without it, those that the JDK trusts.");

    public static final Field<Config> FIELD = Field.withDefault(
            "tls",
            Type.block(CERT_FILE, KEY_FILE, SELF_SIGNED, CLIENT_AUTH, ROOT_CAS_FILE),
            "{}",
            "For the network `tls`.");

    private final SSLContext context;
    private final ClientAuth clientAuth;

    public ListenerTls(Config block) throws IOException {
        clientAuth = block.get(CLIENT_AUTH);
        try {
            boolean verifies = clientAuth == ClientAuth.REQUIRE_VALID || clientAuth == ClientAuth.VERIFY_IF_GIVEN;
            Optional<PemText> authorities =
                    block.isSet(ROOT_CAS_FILE) ? Optional.of(read(block, ROOT_CAS_FILE)) : Optional.empty();
            context = TlsBlock.contextOf(
                    List.of(identityOf(block)), verifies ? TlsBlock.trusting(authorities) : new AnyClient());
        } catch (GeneralSecurityException e) {
            throw new IOException("tls cannot be set up: " + e.getMessage(), e);
        }
    }

    /** The server's side of a connection, before its handshake. */
    public SSLSocket over(Socket accepted) throws IOException {
        SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(accepted, null, true);
        if (clientAuth == ClientAuth.REQUIRE_ANY || clientAuth == ClientAuth.REQUIRE_VALID) {
            secure.setNeedClientAuth(true);
        } else {
            secure.setWantClientAuth(clientAuth != ClientAuth.NO);
        }
        return secure;
    }

    private static TlsBlock.Identity identityOf(Config block) throws IOException, GeneralSecurityException {
        if (block.isSet(CERT_FILE) && block.isSet(KEY_FILE)) {
            return new TlsBlock.Identity(read(block, CERT_FILE), read(block, KEY_FILE), "");
        } else if (!block.get(SELF_SIGNED)) {
            throw new IOException("the network tls needs tls.cert_file and tls.key_file, or tls.self_signed");
        }
        PemText both = SelfSignedCertificate.create();
        return new TlsBlock.Identity(both, both, "");
    }

    private static PemText read(Config block, Field<Optional<String>> file) throws IOException {
        return PemText.read(Path.of(block.get(file).orElseThrow()));
    }

    private static final class AnyClient implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("a listener trusts no server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
