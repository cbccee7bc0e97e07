package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Json;
import dev.weir.harness.PostgresServer;
import dev.weir.harness.RestartableServer;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresCdcInterop extends InputContract {
    private static PostgresServer postgres;
    private static JdbcDatabase database;

    private final List<Message> seen = Collections.synchronizedList(new ArrayList<>());

    @BeforeAll
    static void startServer() throws Exception {
        postgres = PostgresServer.start(
                "wal_level=logical",
                "max_replication_slots=50",
                "fsync=off",
                "timezone=Asia/Tokyo",
                "bytea_output=escape");
        database = new JdbcDatabase(postgres.jdbcUrl());
    }

    @AfterAll
    static void stopServer() throws IOException {
        postgres.close();
    }

    @Override
    protected Source source() {
        return Source.ACKNOWLEDGED;
    }

    @Override
    protected Optional<RestartableServer> server() {
        return Optional.of(postgres);
    }

    @Override
    protected List<String> secrets() {
        return List.of(PostgresServer.PASSWORD);
    }

    @Override
    protected void create() throws SQLException {
        execute("CREATE TABLE @ (n int PRIMARY KEY, key text, pad text)");
        execute("CREATE PUBLICATION pglog_stream_@ FOR TABLE @");
        execute("SELECT pg_create_logical_replication_slot('@', 'pgoutput')");
    }

    @Override
    protected String input() {
        return input("stream_snapshot: false");
    }

    private String input(String fields) {
        return "postgres_cdc: {dsn: '%s', schema: public, tables: [%s], slot_name: %2$s, %s}"
                .formatted(postgres.dsn(), name, fields);
    }

    @Override
    protected Optional<String> inputWithWrongSecret() {
        return Optional.of(input().replace(PostgresServer.PASSWORD, WRONG_SECRET));
    }

    /** A transaction for each, since a transaction that is written only in part comes again as a whole. */
    @Override
    protected void feed(List<Sample> samples) throws SQLException {
        execute(samples.stream()
                .map(sample -> "BEGIN; INSERT INTO @ VALUES (%d, '%s', repeat('x', %d)); COMMIT;"
                        .formatted(sample.n(), sample.key(), sample.padBytes()))
                .collect(Collectors.joining()));
    }

    /** An {@code @} stands for the test's table. */
    private void execute(String sql) throws SQLException {
        database.execute(sql.replace("@", name));
    }

    /** Messages pass eight threads that dawdle, and reach {@link #seen} once the gate lets them. */
    private Pipeline watch(String fields, Predicate<Message> gate) {
        Output recorder = new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT).withMaxInFlight(4);
            }

            @Override
            public void write(List<Message> batch) throws IOException {
                if (!batch.stream().allMatch(gate)) {
                    throw new IOException("the gate is shut");
                }
                seen.addAll(batch);
            }
        };
        Pipeline pipeline = start(
                "input: {%s}\nshutdown_timeout: 2s\npipeline: {threads: 8, processors: [dawdle: {}]}\noutput: {recorder: {}}"
                        .formatted(input(fields)),
                Component.output("recorder", "", Type.block(), (config, context) -> recorder));
        await("it is ready", pipeline::isReady);
        return pipeline;
    }

    private List<String> awaitEvents(int count) {
        await(count + " messages are written", () -> seen.size() >= count);
        return List.copyOf(seen).stream()
                .map(message -> message.metadata().get("operation") + " " + message.text())
                .toList();
    }

    /** The table as a reader would rebuild it, as {@code id=v}. A counter that goes back shows a row out of order. */
    private Set<String> replica() {
        Map<Object, Long> rows = new HashMap<>();
        for (Message message : List.copyOf(seen)) {
            Map<?, ?> row = (Map<?, ?>) message.structured();
            if (message.metadata().get("before") instanceof Map<?, ?> before) {
                rows.remove(before.get("id").toString());
            }
            if (!message.metadata().get("operation").equals("delete")) {
                long value = ((Number) row.get("v")).longValue();
                assertThat(rows.put(row.get("id").toString(), value))
                        .satisfiesAnyOf(
                                earlier -> assertThat(earlier).isNull(),
                                earlier -> assertThat(earlier).isLessThanOrEqualTo(value));
            }
        }
        return rows.entrySet().stream().map(Object::toString).collect(Collectors.toSet());
    }

    private void awaitReplica() throws SQLException {
        Set<String> rows = Set.copyOf(database.query("SELECT id || '=' || v FROM " + name));
        await("the replica equals the table", () -> replica().equals(rows));
    }

    private List<String> slots() throws SQLException {
        return database.query("SELECT slot_name FROM pg_replication_slots WHERE slot_name LIKE '" + name + "%'");
    }

    private boolean isPast(String lsn) throws SQLException {
        return database.query("SELECT confirmed_flush_lsn > '" + lsn + "' FROM pg_replication_slots WHERE slot_name = '"
                        + name + "'")
                .equals(List.of("t"));
    }

    @Test
    void theSnapshotAndTheStreamMeetWithoutAGapOrAnOverlap() throws Exception {
        execute(
                "CREATE TABLE @ (id int PRIMARY KEY, v int); ALTER TABLE @ REPLICA IDENTITY FULL; INSERT INTO @ SELECT generate_series(1, 500), 0");
        AtomicBoolean writing = new AtomicBoolean(true);
        var writer = new FutureTask<Void>(() -> {
            for (int turn = 0; writing.get(); turn++) {
                execute("UPDATE @ SET v = v + 1 WHERE id <= 5; UPDATE @ SET v = v + 1 WHERE id = " + (1 + turn % 5));
            }
            return null;
        });
        new Thread(writer).start();
        try {
            watch("stream_snapshot: true", message -> true);
            awaitEvents(700);
        } finally {
            writing.set(false);
        }
        writer.get();
        awaitReplica();

        assertThat(seen.subList(0, 500))
                .allMatch(message -> message.metadata().get("operation").equals("read"));
        Map<Object, List<Long>> histories = seen.stream()
                .map(Message::structured)
                .collect(Collectors.groupingBy(
                        row -> Json.toText(Json.get(row, "id")),
                        Collectors.mapping(row -> ((Number) Json.get(row, "v")).longValue(), Collectors.toList())));
        histories
                .values()
                .forEach(history -> assertThat(history)
                        .isEqualTo(LongStream.iterate(history.get(0), v -> v + 1)
                                .limit(history.size())
                                .boxed()
                                .toList()));
        assertThat(slots()).containsExactly(name);
    }

    @Test
    void aCrashDuringTheSnapshotLosesNeitherARowNorADelete() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY, v int); INSERT INTO @ SELECT generate_series(1, 100), 0");
        Pipeline first =
                watch("stream_snapshot: true", message -> !message.text().contains("\"id\":50,"));
        awaitEvents(99);
        postgres.kill();
        first.close();
        postgres.restart();
        assertThat(slots()).doesNotContain(name);

        execute(
                "DELETE FROM @ WHERE id = 1; UPDATE @ SET v = 1 WHERE id = 2; UPDATE @ SET v = 2 WHERE id = 2; INSERT INTO @ VALUES (101, 0)");
        watch("stream_snapshot: true", message -> true);
        awaitReplica();
        execute("UPDATE @ SET v = 3 WHERE id = 2");
        awaitReplica();
        assertThat(slots()).containsExactly(name);
    }

    @Test
    void aRowStaysInOrderWhenItsKeyChanges() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY, v int)");
        watch("temporary_slot: true", message -> true);
        execute("INSERT INTO @ SELECT generate_series(1, 20), 0");
        for (int turn = 1; turn <= 3; turn++) {
            execute("UPDATE @ SET id = id + 100, v = v + 1; INSERT INTO @ SELECT generate_series(1, 20), 0;"
                    + "UPDATE @ SET v = v + 1;".repeat(turn == 2 ? 20 : 1) + "DELETE FROM @ WHERE id > 100");
        }
        awaitEvents(20 + 3 * 60 + 22 * 40);
        awaitReplica();
    }

    @Test
    void temporarySlotsWithoutANameEachGetAllChangesAndLeaveNoSlotBehind() throws Exception {
        execute("CREATE TABLE @ (n int PRIMARY KEY)");
        String unnamed = "input: {%s}\noutput: {sink: {}}"
                .formatted(input("temporary_slot: true").replace("slot_name: " + name + ", ", ""));
        assertThatThrownBy(() -> start(unnamed.replace("temporary_slot: true", "stream_snapshot: true")))
                .hasMessageContaining("needs a slot_name");

        Pipeline first = start(unnamed);
        await("the first is ready", first::isReady);
        Pipeline second = start(unnamed);
        await("the second is ready", second::isReady);
        execute("INSERT INTO @ VALUES (1)");
        await("both have the row", () -> sink.written.size() == 2);
        first.close();
        second.close();

        await(
                "the slots are gone",
                () -> database.query("SELECT slot_name FROM pg_replication_slots WHERE slot_name LIKE 'weir%'")
                        .isEmpty());
        assertThat(database.query(
                        "SELECT pubname FROM pg_publication_tables WHERE pubname LIKE '%weir%' AND tablename = '" + name
                                + "'"))
                .hasSize(1);
    }

    @Test
    void theSlotWaitsForWhatIsUnwrittenAndMovesOnWhileOnlyOtherTablesChange() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY, v int); CREATE TABLE @_other (n int)");
        AtomicBoolean open = new AtomicBoolean();
        watch("stream_snapshot: false", message -> open.get() || !message.text().contains("\"id\":2,"));
        execute("INSERT INTO @ VALUES (1, 0)");
        execute("INSERT INTO @ VALUES (2, 0)");
        execute("INSERT INTO @ VALUES (3, 0)");
        awaitEvents(2);
        List<String> lsns = seen.stream()
                .sorted(Comparator.comparing(Message::text))
                .map(message -> (String) message.metadata().get("lsn"))
                .toList();
        await("the first is confirmed", () -> isPast(lsns.get(0)));
        assertThat(isPast(lsns.get(1))).isFalse();

        open.set(true);
        String end = database.query("SELECT pg_current_wal_lsn()").get(0);
        execute("INSERT INTO @_other VALUES (1)");
        await("the slot has moved on", () -> isPast(end));
    }

    @Test
    void aValueIsTheSameInTheSnapshotAndInTheStream() throws Exception {
        execute("""
                CREATE TABLE @ (id int PRIMARY KEY, a int8, b float4, c numeric(6, 2), d bool, e bytea, f timestamptz, g date, h timestamp,
                  i jsonb, j text, k text[], l int[], m float8, n uuid, o text, p date[])""");
        String insert = """
                INSERT INTO @ VALUES (%d, 9223372036854775807, 0.1, 19.9, true, '\\xff00', '2024-03-01 12:00:00.5+02', '2024-03-01', '-infinity',
                  '{"x": [1.10]}', E'\\\\N\\t\\né', ARRAY['a,"b\\', NULL, 'NULL', ''], '{{1,2},{3,4}}', 'NaN', '00000000-0000-0000-0000-00000000000a', NULL, '{}')""";
        String row = """
                {"a":9223372036854775807,"b":0.1,"c":"19.90","d":true,"e":"/wA=","f":"2024-03-01T10:00:00.5Z","g":"2024-03-01T00:00:00Z",\
                "h":"-infinity","i":{"x":[1.10]},"id":%d,"j":"\\\\N\\t\\né","k":["a,\\"b\\\\",null,"NULL",""],"l":[[1,2],[3,4]],"m":"NaN",\
                "n":"00000000-0000-0000-0000-00000000000a","o":null,"p":[]}""";
        execute(insert.formatted(1));
        watch("stream_snapshot: true", message -> true);
        execute(insert.formatted(2));
        assertThat(awaitEvents(2)).containsExactly("read " + row.formatted(1), "insert " + row.formatted(2));
        assertThat(seen.get(1).metadata()).containsEntry("table", name);
        assertThat(Instant.ofEpochMilli(
                        Long.parseLong((String) seen.get(1).metadata().get("commit_ts_ms"))))
                .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(600));
    }

    @Test
    void aLargeValueThatAnUpdateLeftAloneIsStillInItsMessage() throws Exception {
        execute(
                "CREATE TABLE @ (id int PRIMARY KEY, v int, big text); ALTER TABLE @ ALTER big SET STORAGE EXTERNAL; INSERT INTO @ VALUES (1, 0, repeat('x', 9000))");
        Pipeline first = watch("stream_snapshot: false", message -> true);
        execute("UPDATE @ SET v = 1");
        awaitEvents(1);
        first.close();
        watch("unchanged_toast_value: same", message -> true);
        execute("UPDATE @ SET v = 2");
        assertThat(awaitEvents(2))
                .containsExactly(
                        "update {\"big\":\"" + "x".repeat(9000) + "\",\"id\":1,\"v\":1}",
                        "update {\"big\":\"same\",\"id\":1,\"v\":2}");
    }

    @Test
    void markersAndTruncationsKeepTheirPlaceAndPartitionsHaveTheirTablesName() throws Exception {
        execute(
                "CREATE TABLE @ (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE @_all PARTITION OF @ DEFAULT; INSERT INTO @ VALUES (1)");
        watch("stream_snapshot: true, include_transaction_markers: true", message -> true);
        execute("BEGIN; DELETE FROM @; INSERT INTO @ VALUES (2); TRUNCATE @; COMMIT");
        assertThat(awaitEvents(6))
                .containsExactly(
                        "read {\"id\":1}",
                        "begin null",
                        "delete {\"id\":1}",
                        "insert {\"id\":2}",
                        "truncate null",
                        "commit null");
        assertThat(seen)
                .extracting(message -> message.metadata().get("table"))
                .containsExactly(name, "", name, name, name, "");
    }

    @Test
    void theSnapshotHasOnlyWhatThePublicationHas() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY, secret text); INSERT INTO @ VALUES (1, 'a'), (2, 'b')");
        execute("CREATE PUBLICATION pglog_stream_@ FOR TABLE @ (id) WHERE (id > 1)");
        watch("stream_snapshot: true", message -> true);
        execute("INSERT INTO @ VALUES (3, 'c')");
        assertThat(awaitEvents(2)).containsExactly("read {\"id\":2}", "insert {\"id\":3}");
    }

    @Test
    void aTableWithoutAKeyIsNotPublishedSinceThatWouldBreakItsUpdates() throws Exception {
        execute("CREATE TABLE @ (n int); INSERT INTO @ VALUES (1)");
        start("input: {%s}\noutput: {sink: {}}".formatted(input()));
        await("it says why", () -> log().contains("ALTER TABLE " + name + " REPLICA IDENTITY FULL"));
        execute("UPDATE @ SET n = 2");
        assertThat(slots()).isEmpty();
    }

    @Test
    void aSlotThatVanishesEndsThePipeline() throws Exception {
        create();
        Pipeline pipeline = watch("stream_snapshot: false", message -> true);
        await("the slot is dropped between two connections", () -> {
            try {
                execute(
                        "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE slot_name = '@'; SELECT pg_drop_replication_slot('@')");
                return true;
            } catch (SQLException inUseAgain) {
                return false;
            }
        });
        assertThat(pipeline.awaitEnd())
                .hasValueSatisfying(failure -> assertThat(failure).contains("is gone"));
    }

    @Test
    void aDocumentBeyondTheParsersLimitsStaysTextAndHoldsNothingUp() throws Exception {
        execute("CREATE TABLE @ (j json); ALTER TABLE @ REPLICA IDENTITY FULL");
        watch("stream_snapshot: false", message -> true);
        List<String> deep = List.of("[".repeat(1500) + "]".repeat(1500), "[".repeat(1000) + "]".repeat(1000));
        execute("INSERT INTO @ VALUES ('%s'), ('%s'), ('[[]]')".formatted(deep.get(0), deep.get(1)));

        assertThat(awaitEvents(3))
                .containsExactly(
                        "insert {\"j\":\"" + deep.get(0) + "\"}",
                        "insert {\"j\":\"" + deep.get(1) + "\"}",
                        "insert {\"j\":[[]]}");
    }

    @Test
    void slotsWithSimilarNamesAreLeftAlone() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY); INSERT INTO @ VALUES (1)");
        execute(
                "SELECT pg_create_logical_replication_slot(slot, 'pgoutput') FROM unnest(ARRAY['@_snapshot', '@_tmp']) slot");
        watch("stream_snapshot: true", message -> true);
        execute("INSERT INTO @ VALUES (2)");

        awaitEvents(2);
        assertThat(slots()).containsExactlyInAnyOrder(name, name + "_snapshot", name + "_tmp");
    }

    @Test
    void aSecondPipelineOnTheSameSlotDoesNotTakeTheFirstOnesTablesAway() throws Exception {
        execute("CREATE TABLE @ (id int PRIMARY KEY); CREATE TABLE @_other (id int PRIMARY KEY)");
        watch("stream_snapshot: false", message -> true);
        start("input: {%s}\noutput: {sink: {}}".formatted(input().replace("[" + name, "[" + name + "_other")));
        await("it says why", () -> log().contains("a slot_name of its own"));
        execute("INSERT INTO @ VALUES (1)");

        assertThat(awaitEvents(1)).containsExactly("insert {\"id\":1}");
    }
}
