package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.PostgresServer;
import dev.weir.harness.RestartableServer;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresSqlInterop extends SqlServerContract {
    private PostgresServer postgres;

    @BeforeAll
    void start() throws Exception {
        postgres = PostgresServer.start("fsync=off");
    }

    @AfterAll
    void stop() throws IOException {
        postgres.close();
    }

    @Override
    RestartableServer process() {
        return postgres;
    }

    @Override
    JdbcDatabase database() {
        return new JdbcDatabase(postgres.jdbcUrl());
    }

    @Override
    String password() {
        return PostgresServer.PASSWORD;
    }

    @Override
    String login() {
        return "driver: postgres, dsn: '" + postgres.dsn() + "'";
    }

    @Override
    String parameter() {
        return "$1";
    }

    @Test
    void valuesAreReadAsGoReadsThemHoweverOftenTheStatementHasRun() throws Exception {
        String query = """
                SELECT 9223372036854775807 AS a, 0.1::float4 AS b, 19.90 AS c, true AS d, null::int AS e, decode('ff00', 'hex') AS f,
                  timestamptz '2024-03-01 12:00:00.5+02' AS g, date '2024-03-01' AS h, timestamp 'infinity' AS i, 'NaN'::float8 AS j,
                  ARRAY[1, 2] AS k, jsonb_build_array(1) AS l, timestamp '2024-03-31 02:30' AS m""".replace("\n", "");
        String row = """
                [{"a":9223372036854775807,"b":0.1,"c":"19.90","d":true,"e":null,"f":"/wA=","g":"2024-03-01T10:00:00.5Z",\
                "h":"2024-03-01T00:00:00Z","i":"infinity","j":"NaN","k":"{1,2}","l":"[1]","m":"2024-03-31T02:30:00Z"}]""";
        assertThat(process(
                        "sql_raw: {%s, query: \"%s\"}".formatted(login(), query),
                        Collections.nCopies(8, "").toArray(String[]::new)))
                .containsOnly(row);
    }

    @Test
    void aResultThatThePipelineCannotHoldIsRefused() throws Exception {
        assertThat(process(
                        "sql_raw: {%s, query: \"SELECT repeat('x', 1000000) FROM generate_series(1, 100000)\"}"
                                .formatted(login()),
                        ""))
                .singleElement()
                .asString()
                .contains("pipeline.max_bytes");
    }
}
