package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;

/** A self-signed certificate for loopback and its key, as PEM files. */
public record TlsIdentity(Path certificate, Path key) {
    /** Of the PKCS #12 file {@code name.p12}, which lies beside the others. */
    public static final String STORE_PASSWORD = "discarded";

    /** Its subject is {@code CN=name}. It is made by the JDK's keytool, so that nothing else need be installed. */
    public static TlsIdentity create(Path directory, String name) throws IOException, InterruptedException {
        Path store = directory.resolve(name + ".p12");
        Program.of(
                        Path.of(Checkout.java()).resolveSibling("keytool").toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair")
                .with(
                        "-alias",
                        name,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "san=ip:" + Ports.LOOPBACK,
                        "-keyalg",
                        "EC",
                        "-validity",
                        "2")
                .with("-keystore", store.toString(), "-storepass", STORE_PASSWORD)
                .run()
                .orThrow();
        try {
            KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
            return new TlsIdentity(
                    write(
                            directory.resolve(name + ".crt"),
                            "CERTIFICATE",
                            keys.getCertificate(name).getEncoded()),
                    write(
                            directory.resolve(name + ".key"),
                            "PRIVATE KEY",
                            keys.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Path write(Path file, String label, byte[] bytes) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        return Files.writeString(
                file, String.join("\n", "-----BEGIN " + label + "-----", text, "-----END " + label + "-----\n"));
    }

    /** Clients that connect by TLS, and trust this certificate alone. */
    public Clients trustedAt(String bootstrapServers) {
        return new Clients(
                bootstrapServers,
                Map.of(
                        "security.protocol",
                        "SSL",
                        "ssl.truststore.type",
                        "PEM",
                        "ssl.truststore.location",
                        certificate.toString()));
    }

    /** Lines for Apache Kafka's {@code server.properties}. */
    public String asKafkaKeyStore() throws IOException {
        Path both = Files.writeString(Path.of(key + ".pem"), Files.readString(key) + Files.readString(certificate));
        return "ssl.keystore.type=PEM\nssl.keystore.location=" + both;
    }
}
