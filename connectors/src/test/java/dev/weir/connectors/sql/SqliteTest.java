package dev.weir.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest {
    @TempDir
    Path directory;

    private List<String> rows() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("a.db"));
                ResultSet rows = connection.createStatement().executeQuery("SELECT n || typeof(v) FROM t")) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private String output(String name, String fields) {
        return "%s: {driver: sqlite, dsn: 'file:%s?_pragma=journal_mode(WAL)', init_statement: 'CREATE TABLE u (a); CREATE TABLE t (n CHECK (n != 4), v)', %s}"
                .formatted(name, directory.resolve("a.db"), fields);
    }

    @Test
    void valuesKeepTheirTypesAndABatchIsAllOrNothing() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Output output =
                    tester.output(output("sql_raw", "query: 'INSERT INTO t VALUES (?, ?)', args_mapping: root = this"));

            output.write(Stream.of("[1, 1.5]", "[2, null]", "[3, {}]")
                    .map(Message::of)
                    .toList());
            assertThatThrownBy(() -> output.write(List.of(Message.of("[5, 1]"), Message.of("[4, 1]"))))
                    .hasStackTraceContaining("CHECK constraint");
            assertThatThrownBy(() -> output.write(List.of(Message.of("[5]"))))
                    .hasMessageContaining("array of 2 values, but gives 1");
        }
        assertThat(rows()).containsExactly("1real", "2null", "3text");
    }

    @Test
    void onlyTheBadRowOfABatchIsDeadLettered() throws Exception {
        String insert = output(
                "sql_insert",
                "table: t, columns: [n, v], args_mapping: 'root = [this, content()]', batching: {count: 6}");
        Path dead = directory.resolve("dead");
        Pipeline pipeline =
                PipelineConfig.fromText("""
                input: {generate: {count: 6, interval: 0s, mapping: root = counter()}}
                pipeline: {ordering: partition}
                output: {fallback: [%s, file: {path: '%s'}]}""".formatted(insert, dead)).load().start();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(rows()).containsExactly("1blob", "2blob", "3blob", "5blob", "6blob");
        assertThat(dead).hasContent("4");
    }

    @Test
    void aDsnIsTranslatedAndASecondStatementRefused() {
        Dsn dsn = Dsn.parse(Dialect.POSTGRES, "postgres://u:p%40+@h:1/d?search_path=a&connect_timeout=3");

        assertThat(dsn).hasToString("postgresql://h:1/d");
        assertThat(dsn.properties())
                .containsAllEntriesOf(Map.of(
                        "password", "p@+", "sslmode", "require", "connectTimeout", "3", "options", "-c search_path=a"));
        assertThatThrownBy(() -> Query.of(Dialect.SQLITE, "DELETE FROM a; DELETE FROM b", Optional.empty()))
                .hasMessageContaining("one statement");
    }
}
