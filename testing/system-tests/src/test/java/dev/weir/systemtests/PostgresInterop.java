package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.PostgresServer;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL outputs against a PostgreSQL that has TLS, and a time zone that is not this JVM's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostgresInterop {
    private static final String SERVER_ZONE = "Pacific/Chatham";
    private static final String ROWS = "SELECT n FROM t ORDER BY n";

    private PostgresServer postgres;
    private TlsIdentity server;
    private TlsIdentity stranger;
    private Path directory;

    @BeforeAll
    void start(@TempDir Path shared) throws Exception {
        directory = shared;
        postgres = PostgresServer.start();
        server = TlsIdentity.create(shared, "server");
        stranger = TlsIdentity.create(shared, "stranger");
        Path data = postgres.directory().path().resolve("data");
        for (Path file : List.of(server.certificate(), server.key())) {
            Path copy = Files.copy(file, data.resolve(file.getFileName()));
            Files.setOwner(copy, Files.getOwner(data));
            Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
        }
        execute("ALTER SYSTEM SET timezone = '" + SERVER_ZONE + "'");
        execute("ALTER SYSTEM SET ssl = on");
        execute("SELECT pg_reload_conf()");
        await().atMost(Topics.PATIENCE).until(() -> query("SHOW ssl").equals(List.of("on")));
    }

    @AfterAll
    void stop() throws IOException {
        postgres.close();
    }

    @BeforeEach
    void emptySchema() throws SQLException {
        execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public; ALTER ROLE postgres RESET timezone");
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(postgres.jdbcUrl());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(postgres.jdbcUrl());
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private void write(String parameters, String statement, String arguments, String... texts) throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            tester.output("sql_raw: {driver: postgres, dsn: '%s', query: \"%s\", args_mapping: 'root = %s'}"
                            .formatted(postgres.dsn().replace("sslmode=disable", parameters), statement, arguments))
                    .write(Stream.of(texts).map(Message::of).toList());
        }
    }

    /** Inserts 1 to 10 as one batch, and returns those that fail over. */
    private List<String> insertTen() throws Exception {
        Path dead = Files.createTempFile(directory, "dead", "");
        try (Pipeline pipeline = PipelineConfig.fromText("""
                input: {generate: {count: 10, interval: 0s, mapping: root = counter()}}
                pipeline: {ordering: partition}
                output:
                  fallback:
                    - sql_insert: {driver: postgres, dsn: '%s', table: t, columns: [n], args_mapping: 'root = [this]', batching: {count: 10}}
                    - file: {path: '%s'}""".formatted(postgres.dsn(), dead))
                .load()
                .start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
        }
        return Files.readAllLines(dead);
    }

    @Test
    void withARootCertificateRequireChecksTheServer() throws Exception {
        execute("CREATE TABLE t (n bool)");
        String insert = "INSERT INTO t SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

        for (String refused : List.of(
                "sslmode=require&sslrootcert=" + stranger.certificate(),
                "sslrootcert=" + stranger.certificate(),
                "sslrootcert=system")) {
            assertThatThrownBy(() -> write(refused, insert, "[]", ""))
                    .as(refused)
                    .hasStackTraceContaining("PKIX");
        }
        write("sslmode=require&sslrootcert=" + server.certificate(), insert, "[]", "");
        write("sslmode=verify-full&channel_binding=require&sslrootcert=" + server.certificate(), insert, "[]", "");
        write("sslmode=require", insert, "[]", "");

        assertThat(query(ROWS)).containsExactly("t", "t", "t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sslmode=disable", "sslmode=require"})
    void theTimeZoneIsTheDsnsOrElseTheServers(String tls) throws Exception {
        execute("CREATE TABLE t (id serial, at timestamptz)");
        String insert = "INSERT INTO t (at) VALUES ($1)";
        String arguments = "[content().string()]";
        String noon = "2024-07-10 12:00:00";

        write(tls, insert, arguments, noon);
        write(tls + "&TimeZone=Asia/Tokyo", insert, arguments, noon);
        write(tls + "&options=-c%20timezone%3DAsia/Kolkata", insert, arguments, noon);
        execute("ALTER ROLE postgres SET timezone = 'America/Lima'");
        write(tls, insert, arguments, noon);

        assertThat(query("SELECT to_char(at AT TIME ZONE 'UTC', 'HH24:MI') FROM t ORDER BY id"))
                .containsExactly("23:15", "03:00", "06:30", "17:00");
    }

    @Test
    void theVariablesGiveWhatTheDsnLeavesOut() throws Exception {
        execute("CREATE TABLE t (n text)");
        Path config = Files.writeString(directory.resolve("variables.yaml"), """
                input: {generate: {count: 1, mapping: root = 1}}
                output:
                  sql_raw:
                    driver: postgres
                    dsn: application_name=mine
                    query: INSERT INTO t SELECT concat_ws(' ', current_setting('application_name'), current_setting('timezone'), to_char('01/02/2024'::date, 'Mon'))
                http: {enabled: false}""");

        WeirProcess.fromClassPath()
                .with("run", config.toString())
                .withVariable("PGHOST", "127.0.0.1")
                .withVariable("PGPORT", "" + postgres.port())
                .withVariable("PGUSER", "postgres")
                .withVariable("PGPASSWORD", PostgresServer.PASSWORD)
                .withVariable("PGSSLROOTCERT", server.certificate().toString())
                .withVariable("PGAPPNAME", "theirs")
                .withVariable("PGTZ", "Asia/Tokyo")
                .withVariable("PGDATESTYLE", "ISO, DMY")
                .run()
                .orThrow();

        assertThat(query(ROWS)).containsExactly("mine Asia/Tokyo Feb");
    }

    @Test
    void numbersKeepTheirDigitsAndTextItsBytes() throws Exception {
        execute("CREATE TABLE t (n numeric, i int, j jsonb, b bytea, s text)");
        String insert = "INSERT INTO t (n, i, j, b) VALUES ($1, $2, $3, $4)";
        String binary = "\"c8\".decode(\"hex\").string()";

        write(
                "sslmode=disable",
                insert,
                "[this.n, this.i, this, " + binary + "]",
                "{\"n\":19.90,\"i\":3.0}",
                "{\"n\":12345678901234567.89,\"i\":1e2}");

        assertThat(query("SELECT concat_ws(' ', n, i, j->'n', b) FROM t ORDER BY n"))
                .containsExactly("19.90 3 19.90 \\xc8", "12345678901234567.89 100 12345678901234567.89 \\xc8");
        assertThatThrownBy(() -> write("sslmode=disable", "INSERT INTO t (s) VALUES ($1)", "[" + binary + "]", ""))
                .hasStackTraceContaining("not UTF-8");
        assertThatThrownBy(() -> write("sslmode=disable", "INSERT INTO t (i) VALUES ($1)", "[this]", "3.5"))
                .hasStackTraceContaining("invalid input");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TRIGGER no BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION refuse('P0001')",
                "CREATE TRIGGER no BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION refuse('42501')",
                "CREATE CONSTRAINT TRIGGER no AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse('W0001')",
                "CREATE TABLE p AS SELECT n FROM generate_series(1, 10) n WHERE n != 4; ALTER TABLE p ADD UNIQUE (n);"
                        + " ALTER TABLE t ADD FOREIGN KEY (n) REFERENCES p (n) INITIALLY DEFERRED"
            })
    void anyErrorOfARowDividesTheBatch(String rule) throws Exception {
        execute("""
                CREATE TABLE t (n int);
                CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
                  'BEGIN IF new.n = 4 THEN RAISE USING ERRCODE = tg_argv[0]; END IF; RETURN new; END';""" + rule);

        assertThat(insertTen()).containsExactly("4");
        assertThat(query(ROWS)).containsExactly("1", "2", "3", "5", "6", "7", "8", "9", "10");
    }

    @Test
    void rowsThatNeedEachOtherAreNotPartedByABadOne() throws Exception {
        // Each odd row refers to the next, and 10 to one that never comes.
        execute("""
                CREATE TABLE t (
                  n int PRIMARY KEY,
                  next int GENERATED ALWAYS AS (CASE WHEN n = 10 THEN 11 WHEN n < 9 AND n % 2 = 1 THEN n + 1 END) STORED
                    REFERENCES t INITIALLY DEFERRED)""");

        assertThat(insertTen()).containsExactly("10");
        assertThat(query(ROWS)).hasSize(9);
    }
}
