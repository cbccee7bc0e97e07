package dev.weir.broker.tls;

import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;

/** Puts a failed handshake into words. */
public final class TlsFailures {
    private TlsFailures() {}

    /** BoringSSL's engine has one message for every refused certificate, and the reason in its cause. */
    public static String describe(SSLException failure) {
        return "TLS failed: "
                + (failure.getCause() instanceof CertificateException refusal ? refusal : failure).getMessage();
    }
}
