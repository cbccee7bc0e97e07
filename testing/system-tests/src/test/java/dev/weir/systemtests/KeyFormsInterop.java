package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.embedded.Weir;
import dev.weir.harness.Program;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys as OpenSSL writes them in its older forms, which are also what Helm and cert-manager write. */
class KeyFormsInterop {
    @ParameterizedTest
    @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-256", "ec -pkeyopt ec_paramgen_curve:P-384"})
    void aNodeAndItsConsoleUseThemUnlessTheyAreEncrypted(String kind, @TempDir Path keys) throws Exception {
        Program.of("sh", "-ec", """
                cd "$0"
                openssl req -x509 -newkey $1 -nodes -days 1 -subj /CN=node -addext subjectAltName=IP:127.0.0.1 -keyout new.key -out node.crt
                openssl pkey -in new.key -traditional -out old.key
                openssl pkey -in new.key -traditional -aes128 -passout pass:secret -out encrypted.key
                openssl pkcs8 -topk8 -in new.key -passout pass:secret -out locked.key
                """, keys.toString(), kind).run().orThrow();
        assertThat(keys.resolve("old.key")).content().containsPattern("BEGIN (RSA|EC) PRIVATE KEY");
        Function<String, Weir.Builder> node = key -> Weir.builder()
                .http("127.0.0.1:0")
                .set("shards", "1")
                .set("tls_cert_file", keys.resolve("node.crt").toString())
                .set("tls_key_file", keys.resolve(key).toString())
                .set("tls_client_ca_file", keys.resolve("node.crt").toString())
                .set("plaintext_listeners", "http")
                .set("console_access", "write")
                .set("acl_default", "allow");

        try (Weir weir = node.apply("old.key").start()) {
            var console = new ConsoleClient(weir.httpUrl());
            console.post("create-topic", Map.of("name", "t"));

            assertThat(console.get("topics").findValuesAsText("topic")).containsExactly("t");
        }
        assertThatThrownBy(node.apply("encrypted.key")::start).hasMessageContaining("is not an unencrypted key");

        String client = "{client_certs: [{cert_file: %1$s/node.crt, key_file: %1$s/%2$s, password: '%3$s'}]}";
        assertThat(TlsBlockTest.blockOf(client.formatted(keys, "old.key", "")).context())
                .isNotNull();
        assertThat(TlsBlockTest.blockOf(client.formatted(keys, "locked.key", "secret"))
                        .context())
                .isNotNull();
        assertThatThrownBy(TlsBlockTest.blockOf(client.formatted(keys, "locked.key", "wrong"))::context)
                .hasMessageContaining("cannot be decrypted with this password");
    }
}
