package dev.weir.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
    void valuesKeepTheirTypesAndABatchIsStoredUpToItsBadRow() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Output output =
                    tester.output(output("sql_raw", "query: 'INSERT INTO t VALUES (?, ?)', args_mapping: root = this"));

            output.write(Stream.of("[1, 1.5]", "[2, null]", "[3, {}]")
                    .map(Message::of)
                    .toList());
            assertThatThrownBy(() -> output.write(List.of(Message.of("[5, 1]"), Message.of("[4, 1]"))))
                    .hasStackTraceContaining("CHECK constraint");
            assertThatThrownBy(() -> output.write(List.of(Message.of("[5]"))))
                    .hasStackTraceContaining("array of 2 values, but gives 1");
        }
        assertThat(rows()).containsExactly("1real", "2null", "3text", "5integer");
    }

    @Test
    void waitingBatchesShareATransactionAndAreNeverParted() throws Exception {
        Path database = directory.resolve("a.db");
        Path dead = directory.resolve("dead");
        // Each row needs the last of its batch, and 50 does not divide the number of rows that a transaction gathers.
        Pipeline pipeline =
                PipelineConfig.fromText("""
                input: {generate: {count: 5000, batch_size: 50, interval: 0s, mapping: root = counter() - 1}}
                pipeline: {ordering: partition}
                output:
                  fallback:
                    - sql_insert:
                        driver: sqlite
                        dsn: file:%s?_foreign_keys=on
                        init_statement: CREATE TABLE t (n PRIMARY KEY, v REFERENCES t DEFERRABLE INITIALLY DEFERRED)
                        table: t
                        columns: [n, v]
                        args_mapping: root = [this, this - this %% 50 + 49]
                    - file: {path: '%s'}""".formatted(database, dead)).load().start();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(dead).doesNotExist();
        assertThat(rows()).hasSize(5000);
        // SQLite counts a file's transactions at byte 24.
        assertThat(ByteBuffer.wrap(Files.readAllBytes(database)).getInt(24)).isLessThan(100);
    }

    @ParameterizedTest
    @CsvSource({"batch_index(), 2", "batch_size(), 3", "json().from(0), 297", "json().from_all().length(), 3"})
    void aMappingThatReadsTheBatchSeesItAsItArrived(String query, int last) throws Exception {
        Path database = directory.resolve("a.db");
        Pipeline pipeline =
                PipelineConfig.fromText("""
                input: {generate: {count: 300, batch_size: 3, interval: 0s, mapping: root = counter() - 1}}
                pipeline: {ordering: partition}
                output:
                  sql_insert:
                    driver: sqlite
                    dsn: file:%s
                    init_statement: CREATE TABLE t (n, v)
                    table: t
                    columns: [n, v]
                    args_mapping: root = [%s, null]""".formatted(database, query)).load().start();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(rows()).hasSize(300).endsWith(last + "null");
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (n UNIQUE ON CONFLICT ROLLBACK, v); INSERT INTO t VALUES (4, 0); CREATE TRIGGER hide AFTER INSERT ON t WHEN new.n = 6 BEGIN DELETE FROM t WHERE n = 4; END",
                "CREATE TABLE p (n PRIMARY KEY); INSERT INTO p VALUES (1), (2), (3), (5), (6); CREATE TABLE t (n REFERENCES p DEFERRABLE INITIALLY DEFERRED, v)",
                "CREATE TABLE t (n CHECK (json(iif(n = 4, char(123), n))), v)"
            })
    void anyErrorOfARowDividesTheBatch(String schema) throws Exception {
        Path dead = directory.resolve("dead");
        Pipeline pipeline = PipelineConfig.fromText("""
                input: {generate: {count: 6, interval: 0s, mapping: root = counter()}}
                pipeline: {ordering: partition}
                output:
                  fallback:
                    - sql_insert:
                        driver: sqlite
                        dsn: file:%s?_foreign_keys=on
                        init_statement: %s
                        table: t
                        columns: [n, v]
                        args_mapping: root = [this, this]
                        batching: {count: 6}
                    - file: {path: '%s'}""".formatted(directory.resolve("a.db"), schema, dead))
                .load()
                .start();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(rows()).containsExactly("1integer", "2integer", "3integer", "5integer", "6integer");
        assertThat(dead).hasContent("4");
    }

    @Test
    void digitsAndBytesAreKeptAndWhenChoosesOneStatement() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            tester.output(output("sql_raw", """
                    queries: [
                      {when: 'this == 0', query: 'INSERT INTO t VALUES (hex(?1), ?1)', args_mapping: 'root = ["c8".decode("hex").string()]'},
                      {query: 'INSERT INTO t VALUES (?, 1)', args_mapping: 'root = [this]'}]""".replace("\n", "")))
                    .write(Stream.of("19.90", "0", "12345678901234567.89")
                            .map(Message::of)
                            .toList());
        }

        assertThat(rows()).containsExactly("19.90integer", "C8blob", "12345678901234567.89integer");
    }

    @Test
    void aSecondStatementIsRefused() {
        assertThatThrownBy(() -> SqlQuery.of(SqlDialect.SQLITE, "DELETE FROM a; DELETE FROM b", Optional.empty()))
                .hasMessageContaining("one statement");
    }

    @Test
    void aStatementThatCanNeverRunIsRefused() {
        try (ComponentTester tester = new ComponentTester()) {
            assertThatThrownBy(() -> tester.output(
                            output("sql_raw", "queries: [{query: SELECT 1}, {query: SELECT 2, when: 'true'}]")))
                    .hasMessageContaining("queries[1] would never run");
        }
    }
}
