package dev.weir.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteReadingTest {
    @TempDir
    Path directory;

    @Test
    void aTableIsCopiedToAnotherOfTheSameFile() throws Exception {
        String login = "driver: sqlite, dsn: 'file:" + directory.resolve("a.db") + "'";
        try (ComponentTester tester = new ComponentTester()) {
            tester.processor(
                            "sql_raw: {%s, init_statement: \"CREATE TABLE t (v); CREATE TABLE u (v)\", query: \"INSERT INTO t VALUES (1), (1.5), ('a'), (NULL), (x'ff')\"}"
                                    .formatted(login))
                    .process(List.of(Message.of("")));
            Pipeline copy = PipelineConfig.fromText("""
                    input: {sql_select: {%s, table: t, columns: [v], where: 'rowid > ?', args_mapping: 'root = [0]'}}
                    pipeline: {ordering: partition}
                    output: {sql_insert: {%1$s, table: u, columns: [v], args_mapping: 'root = [this.v]', batching: {count: 100}}}""".formatted(login)).load().start();
            assertThat(copy.awaitEnd()).isEmpty();

            assertThat(tester.read("sql_raw: {%s, query: 'SELECT v, typeof(v) AS t FROM u'}".formatted(login)))
                    .map(batch -> batch.get(0).text())
                    .containsExactly(
                            "{\"t\":\"integer\",\"v\":1}",
                            "{\"t\":\"real\",\"v\":1.5}",
                            "{\"t\":\"text\",\"v\":\"a\"}",
                            "{\"t\":\"null\",\"v\":null}",
                            "{\"t\":\"blob\",\"v\":\"/w==\"}");
        }
    }

    @Test
    void aProcessorKeepsItsDatabaseInMemoryThroughAMessageThatFails() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Processor insert = tester.processor("""
                    sql_raw: {driver: sqlite, dsn: ':memory:', init_statement: CREATE TABLE t (n UNIQUE), args_mapping: 'root = [this]',
                      query: 'INSERT INTO t VALUES (?) RETURNING rowid AS place'}""");
            assertThat(insert.process(Stream.of("7", "7", "8").map(Message::of).toList())
                            .get(0))
                    .map(message -> message.error() == null ? message.text() : message.text() + " failed")
                    .containsExactly("[{\"place\":1}]", "7 failed", "[{\"place\":2}]");
        }
    }
}
