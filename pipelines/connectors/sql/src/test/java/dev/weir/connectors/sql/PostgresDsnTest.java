package dev.weir.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresDsnTest {
    private static Dsn parse(String dsn, Map<String, String> environment) {
        return Dsn.parse(SqlDialect.POSTGRES, dsn, environment);
    }

    @Test
    void aDsnIsTranslated() {
        Dsn dsn = parse("postgres://u:p%40+@h:1/d?search_path=a&connect_timeout=3&binary_parameters=yes", Map.of());

        assertThat(dsn).hasToString("postgresql://h:1/d");
        assertThat(dsn.properties())
                .containsAllEntriesOf(Map.of("password", "p@+", "connectTimeout", "3", "options", "-c search_path=a"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|envhost:7/envdb",
                "postgres://|envhost:7/envdb",
                "postgres://h/d|h:7/d",
                "postgres://:1|envhost:1/envdb",
                "postgres://[::1]:1,b/d|[::1]:1,b/d",
                "postgres://a,b/d?port=1|a:1,b:1/d",
                "host=::1,b port=1,2|[::1]:1,b:2/envdb"
            })
    void variablesGiveOnlyWhatTheDsnLeavesOut(String dsn, String place) {
        assertThat(parse(dsn, Map.of("PGHOST", "envhost", "PGPORT", "7", "PGDATABASE", "envdb")))
                .hasToString("postgresql://" + place);
    }

    @Test
    void anEnvFilesVariablesCount(@TempDir Path directory) throws IOException {
        Path variables = Files.writeString(directory.resolve("env"), "PGSERVICE=orders\n");

        assertThat(PipelineConfig.fromText("output: {sql_raw: {driver: postgres, dsn: host=h, query: SELECT 1}}")
                        .envFile(variables)
                        .lint())
                .singleElement()
                .asString()
                .contains("PGSERVICE is unsupported");
    }

    @Test
    void aServerThatDoesNotAnswerIsALostConnection() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (ComponentTester tester = new ComponentTester()) {
            Output output = tester.output(
                    "sql_raw: {driver: postgres, dsn: 'postgres://127.0.0.1:%d', query: SELECT 1}".formatted(port));

            assertThatThrownBy(() -> output.write(List.of(Message.of("")))).isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void whatWouldWeakenTheConnectionIsRefusedByName() {
        assertThatThrownBy(() -> parse("host=h", Map.of("PGSSLCRL", "a.crl"))).hasMessageContaining("PGSSLCRL");
        assertThatThrownBy(() -> parse("service=a", Map.of())).hasMessageContaining("service is unsupported");
        assertThatThrownBy(() -> parse("sslrootcert=system sslmode=require", Map.of()))
                .hasMessageContaining("verify-full");
    }
}
