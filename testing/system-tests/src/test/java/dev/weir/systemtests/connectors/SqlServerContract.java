package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.harness.RestartableServer;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the SQL components do alike on each server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SqlServerContract {
    abstract RestartableServer process();

    abstract JdbcDatabase database();

    abstract String password();

    /** The fields {@code driver} and {@code dsn}. */
    abstract String login();

    /** How a raw query writes its first parameter. */
    abstract String parameter();

    final List<String> read(String input) throws InterruptedException {
        try (ComponentTester tester = new ComponentTester()) {
            return tester.read(input).stream()
                    .flatMap(List::stream)
                    .map(Message::text)
                    .toList();
        }
    }

    /** The text of each message, or its error after an exclamation mark. */
    final List<String> process(String processor, String... texts) throws InterruptedException {
        try (ComponentTester tester = new ComponentTester()) {
            return tester
                    .processor(processor)
                    .process(Stream.of(texts).map(Message::of).toList())
                    .get(0)
                    .stream()
                    .map(message -> message.error() == null ? message.text() : "!" + message.error())
                    .toList();
        }
    }

    @Nested
    class In extends InputContract {
        @Override
        protected Source source() {
            return Source.FINITE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(process());
        }

        @Override
        protected List<String> secrets() {
            return List.of(password());
        }

        @Override
        protected void create() throws SQLException {
            database().createForSamples(name);
        }

        @Override
        protected String input() {
            return """
                    sql_select: {%s, table: %s, columns: [n, k, "repeat('x', padding) AS pad"], suffix: ORDER BY n}
                    processors: [mutation: root.key = this.k]""".formatted(login(), name);
        }

        @Override
        protected Optional<String> inputWithWrongSecret() {
            return Optional.of(input().replace(password(), WRONG_SECRET));
        }

        @Override
        protected void feed(List<Sample> samples) throws SQLException {
            database().insert(name, samples);
        }

        /** The contract's result is small enough to have arrived before the server dies. */
        @Test
        void aResultThatIsCutOffIsReadAgainAndNotTakenForComplete() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = startFed(Sample.range(0, FLOOD, LARGE_BYTES), "pipeline: {" + SMALL_BUDGET + "}");
            await("the output is slow", sink::isHolding);
            process().kill();
            try {
                sink.acceptAll();
                await("it says so", () -> log().contains("will run again from its start"));
            } finally {
                process().restart();
            }
            awaitWritten(0, FLOOD);
            assertThat(pipeline.awaitEnd()).isEmpty();
        }

        @Test
        void aServerThatHangsInTheMiddleOfAResultIsNamed() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = startFed(Sample.range(0, FLOOD, LARGE_BYTES), "pipeline: {" + SMALL_BUDGET + "}");
            await("the output is slow", sink::isHolding);
            process().pause();
            try {
                sink.acceptAll();
                await("it says so", () -> log().contains("has sent nothing for"));
            } finally {
                process().resume();
            }

            awaitWritten(0, FLOOD);
            assertThat(pipeline.awaitEnd()).isEmpty();
        }

        @Test
        void rowsThatAQueryDeletesStayUnlessTheyAreWritten() throws Exception {
            create();
            feed(Sample.range(0, 5));
            String yaml = """
                    input: {sql_raw: {%s, query: 'DELETE FROM %s RETURNING n'}}
                    pipeline: {processors: [mapping: 'root = if this.n == %%d { throw("no") }']}
                    output: {sink: {batching: {count: 100}}}""".formatted(login().replace("%", "%%"), name);
            assertThat(start(yaml.formatted(3)).awaitEnd()).isPresent();
            assertThat(database().query("SELECT n FROM " + name)).hasSize(5);
            assertThat(start(yaml.formatted(9)).awaitEnd()).isEmpty();
            assertThat(database().query("SELECT n FROM " + name)).isEmpty();
        }
    }

    @Nested
    class Out extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(process());
        }

        @Override
        protected List<String> secrets() {
            return List.of(password());
        }

        @Override
        protected void create() throws SQLException {
            database().execute("CREATE TABLE " + name + " (arrival serial, n int CHECK (n >= 0))");
        }

        @Override
        protected String output() {
            return "sql_insert: {%s, table: %s, columns: [n], args_mapping: 'root = [this.n]', max_in_flight: 4, batching: {count: 20, period: 10ms}}"
                    .formatted(login(), name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("[this.n]", "[if this.bad { -1 } else { this.n }]"));
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(output().replace(password(), WRONG_SECRET));
        }

        @Override
        protected List<Integer> read() throws SQLException {
            return database().query("SELECT n FROM " + name + " ORDER BY arrival").stream()
                    .map(Integer::valueOf)
                    .toList();
        }
    }

    @Test
    void aSelectBindsItsValuesAndGivesAnArrayOfRows() throws Exception {
        database()
                .execute(
                        "CREATE TABLE people (id int, name text); INSERT INTO people VALUES (1, 'a?'), (2, 'o''b'), (3, 'o''b')");
        assertThat(process(
                        "sql_select: {%s, table: people, columns: [id], where: \"name = ? AND name <> '?'\", suffix: ORDER BY id, args_mapping: 'root = [this.name]'}"
                                .formatted(login()),
                        "{\"name\": \"o'b\"}",
                        "{\"name\": \"' OR ''='\"}",
                        "not json",
                        "{\"name\": \"a?\"}"))
                .satisfiesExactly(
                        found -> assertThat(found).isEqualTo("[{\"id\":2},{\"id\":3}]"),
                        none -> assertThat(none).isEqualTo("[]"),
                        failed -> assertThat(failed).startsWith("!"),
                        found -> assertThat(found).isEqualTo("[{\"id\":1}]"));
    }

    @Test
    void theStatementsForOneMessageAreOneTransaction() throws Exception {
        database().execute("CREATE TABLE moves (n int); CREATE TABLE checked (n int CHECK (n <> 2))");
        String processor = """
                sql_raw:
                  {%s, queries: [
                    {query: 'INSERT INTO moves VALUES (%s)', args_mapping: 'root = [this]'},
                    {query: 'INSERT INTO checked VALUES (%2$s)', args_mapping: 'root = [this]'},
                    {query: 'SELECT count(*) AS moves FROM moves'}]}""".formatted(login(), parameter());
        List<String> results = process(processor, "1", "2", "3");
        assertThat(results).startsWith("[{\"moves\":1}]").endsWith("[{\"moves\":2}]");
        assertThat(results.get(1)).startsWith("!").containsIgnoringCase("constraint");
        assertThat(process("sql_raw: {%s, query: DELETE FROM moves, exec_only: true}".formatted(login()), "kept"))
                .containsExactly("kept");
        assertThat(database().query("SELECT n FROM moves")).isEmpty();
    }

    @Test
    void anInsertStoresAllOfABatchOrFlagsAllOfIt() throws Exception {
        String processor =
                "sql_insert: {%s, init_statement: 'CREATE TABLE once (n int PRIMARY KEY)', table: once, columns: [n], args_mapping: 'root = [this]'}"
                        .formatted(login());
        assertThat(process(processor, "1", "2")).containsExactly("1", "2");
        assertThat(process(processor, "3", "2"))
                .allSatisfy(result -> assertThat(result).startsWith("!").containsIgnoringCase("duplicate"));
        assertThat(database().query("SELECT n FROM once ORDER BY n")).containsExactly("1", "2");
    }

    @Test
    void aProcessorFlagsMessagesWhileItsServerIsDownAndThenGoesOn() throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Processor processor = tester.processor("sql_raw: {%s, query: SELECT 1 AS n}".formatted(login()));
            Callable<Message> ask =
                    () -> processor.process(List.of(Message.of(""))).get(0).get(0);
            assertThat(ask.call().text()).isEqualTo("[{\"n\":1}]");
            process().kill();
            try {
                assertThat(ask.call().error()).contains("cannot use").doesNotContain(password());
            } finally {
                process().restart();
            }
            assertThat(ask.call().text()).isEqualTo("[{\"n\":1}]");
        }
    }

    @Test
    void aQueryThatCannotWorkEndsThePipelineAndSaysWhy() {
        assertThatThrownBy(() -> read("sql_select: {%s, table: nowhere, columns: ['*']}".formatted(login())))
                .hasMessageContaining("nowhere");
        assertThatThrownBy(() -> read("sql_raw: {%s, query: 'SELECT 1 AS a, 2 AS a'}".formatted(login())))
                .hasMessageContaining("two columns named 'a'");
    }
}
