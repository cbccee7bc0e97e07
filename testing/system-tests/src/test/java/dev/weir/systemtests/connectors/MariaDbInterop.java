package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MariaDbServer;
import dev.weir.harness.RestartableServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MariaDbInterop extends SqlServerContract {
    private MariaDbServer mariaDb;

    @BeforeAll
    void start() throws Exception {
        mariaDb = MariaDbServer.start();
    }

    @AfterAll
    void stop() throws IOException {
        mariaDb.close();
    }

    @Override
    RestartableServer process() {
        return mariaDb;
    }

    @Override
    JdbcDatabase database() {
        return new JdbcDatabase(mariaDb.jdbcUrl());
    }

    @Override
    String password() {
        return MariaDbServer.PASSWORD;
    }

    @Override
    String login() {
        return loginWith("");
    }

    @Override
    String parameter() {
        return "?";
    }

    private String loginWith(String parameters) {
        return "driver: mysql, dsn: '" + mariaDb.dsn() + parameters + "'";
    }

    @Test
    void valuesComeBackAsTheyWereWritten() throws Exception {
        database()
                .execute(
                        "CREATE TABLE kinds (a bigint unsigned, b decimal(30, 2), c float, d bool, e blob, f datetime(3), g date, h json, i text, j bit(9), k year, l time)");
        String values = """
                [this.a, this.b, 0.1, true, "ff00".decode("hex"), "2024-03-01T12:00:00.5+02:00".ts_parse("2006-01-02T15:04:05Z07:00"), \
                "0000-00-00", {"x": 1}, this.i, 257, 2024, "-30:00:01"]""";
        String message = "{\"a\":18446744073709551615,\"b\":12345678901234567890.10,\"i\":\"\\\\'😀\"}";
        assertThat(process(
                        "sql_insert: {%s, table: kinds, columns: [a, b, c, d, e, f, g, h, i, j, k, l], args_mapping: 'root = %s'}"
                                .formatted(login(), values),
                        message))
                .containsExactly(message);

        assertThat(read("sql_select: {%s, table: kinds, columns: ['*']}".formatted(login())))
                .containsExactly("""
                {"a":18446744073709551615,"b":"12345678901234567890.10","c":0.1,"d":1,"e":"/wA=","f":"2024-03-01 10:00:00.500",\
                "g":"0000-00-00","h":"{\\"x\\":1}","i":"\\\\'😀","j":257,"k":2024,"l":"-30:00:01"}""");
        assertThat(read("sql_select: {%s, table: kinds, columns: [f]}"
                        .formatted(loginWith("?parseTime=true&loc=Asia%2FTokyo"))))
                .containsExactly("{\"f\":\"2024-03-01T10:00:00.5+09:00\"}");
    }

    @Test
    void aParameterOfTheDsnThatTheDriverDoesNotKnowSetsAVariable() throws Exception {
        assertThat(read("sql_raw: {%s, query: 'SELECT @@time_zone AS zone # ?'}"
                        .formatted(loginWith("?charset=utf8mb4&time_zone=%27%2B03:00%27"))))
                .containsExactly("{\"zone\":\"+03:00\"}");
    }

    @Test
    void theServerCannotAskForALocalFile(@TempDir Path directory) throws Exception {
        database().execute("CREATE TABLE loaded (line text)");
        Path file = Files.writeString(directory.resolve("lines"), "a\n");
        assertThat(process(
                        "sql_raw: {%s, query: \"LOAD DATA LOCAL INFILE '%s' INTO TABLE loaded\"}"
                                .formatted(login(), file),
                        ""))
                .singleElement()
                .asString()
                .startsWith("!");
        assertThat(database().query("SELECT line FROM loaded")).isEmpty();
    }
}
