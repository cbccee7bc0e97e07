package dev.weir.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * oauth2-mock-server on loopback, as {@code scripts/install/oidc} installs it. A token's user is the client's id, and its
 * audience is {@code weir} unless the parameter {@code audience} gives another. With the scope {@code brief} it lives two seconds.
 *
 * @param tlsUrl the same provider by HTTPS, which shows {@code identity}
 */
public record OidcProvider(RunningProgram program, String issuer, String tlsUrl, TlsIdentity identity)
        implements AutoCloseable {
    /** Of every client. */
    public static final String SECRET = "provider-s3cret";

    public static OidcProvider start(Path directory) throws IOException, InterruptedException {
        Path script = directory.resolve("oidc-provider.mjs");
        try (InputStream source = requireNonNull(OidcProvider.class.getResourceAsStream("oidc-provider.mjs"))) {
            Files.copy(source, script);
        }
        TlsIdentity identity = TlsIdentity.create(directory, "provider");
        Path library = Checkout.installed("oidc").resolve("node_modules/oauth2-mock-server/dist/index.mjs");
        int port = Ports.free();
        int tlsPort = Ports.free();
        RunningProgram running = Program.of(
                        "node", script.toString(), library.toUri().toString(), "" + port, "" + tlsPort)
                .with(identity.certificate().toString(), identity.key().toString(), SECRET)
                .start(directory.resolve("oidc.log"))
                .awaitPort(port);
        return new OidcProvider(
                running,
                "http://" + Ports.LOOPBACK + ":" + port,
                "https://" + Ports.LOOPBACK + ":" + tlsPort,
                identity);
    }

    public String tokenUrl() {
        return issuer + "/token";
    }

    public String token(String user, String audience) throws IOException, InterruptedException {
        String form = "grant_type=client_credentials&client_id=%s&client_secret=%s&audience=%s"
                .formatted(user, SECRET, audience);
        HttpRequest request = HttpRequest.newBuilder(URI.create(tokenUrl()))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(RunningProgram.PATIENCE)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build();
        String answer = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
        return Pattern.compile("\"access_token\":\"([^\"]+)")
                .matcher(answer)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Replaces its only key with a new one for that algorithm. */
    public void rotate(String algorithm) throws IOException, InterruptedException {
        HttpCalls.get(issuer + "/test/rotate/" + algorithm);
    }

    /** While it is down, it answers 503. */
    public void setDown(boolean down) throws IOException, InterruptedException {
        HttpCalls.get(issuer + "/test/down/" + down);
    }

    @Override
    public void close() {
        program.close();
    }
}
