package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Clients ask a real process for more than its heap holds.  */
class SmallHeapInterop {
    @TempDir
    Path directory;

    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final List<WireConnection> connections = new ArrayList<>();
    private BrokerProcess weir;

    private void start(String heap, String... options) throws Exception {

        weir = WeirProcess.serve(WeirProcess.withHeap(heap).withVariable("WEIR_SHARDS", "2"), directory, options);
        weir.start();
    }

    @AfterEach
    void stop() throws Exception {
        clients.shutdownNow();
        for (WireConnection connection : connections) {
            connection.close();
        }
        weir.close();
        assertThat(weir.log()).doesNotContain("OutOfMemoryError", " ERROR ");
    }

    private WireConnection connect() throws IOException {
        connections.add(new WireConnection(weir.bootstrapServers()));
        return connections.get(connections.size() - 1);
    }

    private Floods topic(String name, int partitions) throws Exception {
        weir.clients().createTopic(name, partitions, Map.of());
        return new Floods(name, partitions);
    }

    private <T> List<T> atOnce(List<Callable<T>> calls) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> result : clients.invokeAll(calls)) {
            results.add(result.get());
        }
        return results;
    }

    private void assertServesANewClient(String topic) throws Exception {
        TopicPartition partition =
                weir.clients().createTopic(topic, 1, Map.of()).get(0);
        Topics.write(weir.clients(), partition, "none", List.of("a"));
        try (var consumer = weir.clients().consumer(Map.of("group.id", topic))) {
            consumer.subscribe(List.of(topic));
            assertThat(Topics.take(consumer, 1)).hasSize(1);
            consumer.commitSync();
        }
    }

    /** Asks for lag in every way, several times at once, and returns what {@code weir lag} says. */
    private String askForLag() throws Exception {
        String url = WeirProcess.httpUrl(weir);
        List<Callable<Integer>> calls = new ArrayList<>();
        for (String path : List.of("/metrics", "/api/lag", "/api/groups")) {
            IntStream.range(0, 4)
                    .forEach(unused -> calls.add(() -> HttpCalls.get(url + path).statusCode()));
        }
        Callable<Program.Result> command = () -> new CliFixture(weir).run("lag --by group");
        List<Future<Program.Result>> commands = IntStream.range(0, 3)
                .mapToObj(unused -> clients.submit(command))
                .toList();
        assertThat(atOnce(calls)).containsOnly(200);
        String said = "";
        for (Future<Program.Result> each : commands) {
            said = each.get().out() + each.get().err();
            assertThat(said).contains("GROUP");
        }
        return said;
    }

    @Test
    void fetchesBeyondTheBudgetGoWithoutASessionAndStillGetRecords() throws Exception {
        start("256m");
        Floods wide = topic("wide", 2000);
        Topics.write(weir.clients(), new TopicPartition("wide", 1999), "none", List.of("a"));
        List<FetchResponseData> answers = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            FetchResponseData answer = wide.fetch(connect(), 0);
            assertThat(answer.responses().get(0).partitions())
                    .anyMatch(part -> part.records().sizeInBytes() > 0);
            answers.add(answer.setResponses(List.of()));
        }
        assertThat(answers.get(0).sessionId()).isNotZero();
        assertThat(answers.get(399).sessionId()).isZero();

        // A fetch that waits holds as much as a session does.
        Floods quiet = topic("quiet", 2000);
        assertThat(atOnce(connections.stream()
                        .<Callable<Short>>map(connection ->
                                () -> quiet.fetch(connection, 2000).errorCode())
                        .toList()))
                .containsOnly(Errors.NONE.code());
        assertServesANewClient("after");
    }

    @Test
    void commitsBeyondTheBudgetAreRefusedAndTheRestSurviveARestart() throws Exception {
        start("256m");
        Floods wide = topic("wide", 1000);
        WireConnection connection = connect();
        List<Set<Errors>> answers = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            answers.add(wide.commit(connection, "group-" + i, 0));
        }
        assertThat(answers.subList(0, 75)).containsOnly(Set.of(Errors.NONE));
        assertThat(answers.get(399)).containsExactly(Errors.POLICY_VIOLATION);
        assertThat(weir.log()).contains("client_state_max_bytes");
        assertThat(askForLag()).contains("group-0");

        weir.kill();
        weir.start();
        connection = connect();
        assertThat(wide.commit(connection, "group-0", 1)).containsExactly(Errors.NONE);
        assertThat(wide.commit(connection, "late", 0)).containsExactly(Errors.POLICY_VIOLATION);
        assertThat(askForLag()).contains("group-0");
        assertServesANewClient("after");
        try (Admin admin = weir.clients().admin()) {
            assertThat(admin.listGroups().all().get()).hasSize(answers.lastIndexOf(Set.of(Errors.NONE)) + 2);
            admin.deleteConsumerGroups(List.of("group-1", "group-2")).all().get();
        }
        assertThat(wide.commit(connection, "late", 0)).containsExactly(Errors.NONE);
    }

    @Test
    void commitsThatWereStoredWithoutABudgetAreServed() throws Exception {
        start("1g", "--set=client_state_max_bytes=1000000000");
        Floods wide = topic("wide", 1000);
        WireConnection connection = connect();
        for (int i = 0; i < 300; i++) {
            assertThat(wide.commit(connection, "group-" + i, 0)).containsExactly(Errors.NONE);
        }
        weir.kill();

        start("256m");
        assertThat(wide.commit(connect(), "group-299", 1)).containsExactly(Errors.NONE);
        assertThat(askForLag()).contains("groups are left out");
        assertThat(wide.commit(connect(), "late", 0)).containsExactly(Errors.POLICY_VIOLATION);
        try (Admin admin = weir.clients().admin()) {
            assertThat(admin.listGroups().all().get()).hasSize(300);
            assertThat(admin.listConsumerGroupOffsets("group-150")
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .hasSize(1000);
        }
    }

    @Test
    void producersBeyondTheBudgetAreRefusedAndNoneIsForgottenTooSoon() throws Exception {
        start("128m", "--set=journal_checkpoint_bytes=4000000");
        Floods wide = topic("wide", 1000);
        WireConnection connection = connect();
        long first = Floods.newProducer(connection);
        wide.produce(connection, first, 0);
        for (int i = 1; i < 600; i++) {
            long producer = Floods.newProducer(connection);
            var answers = wide.produce(connection, producer, 0);
            if (i < 50) {
                assertThat(answers).allMatch(answer -> answer.errorCode() == Errors.NONE.code());
            } else if (i == 599) {
                assertThat(answers)
                        .allMatch(answer -> answer.errorCode() == Errors.POLICY_VIOLATION.code()
                                && answer.errorMessage().contains("client_state_max_bytes"));
            }
            // A producer takes the most room once it has five batches.
            for (int sequence = 1; sequence < 5 && answers.get(0).errorCode() == Errors.NONE.code(); sequence++) {
                wide.produce(connection, producer, sequence);
            }
        }
        assertServesANewClient("before");

        weir.kill();
        weir.start();
        assertThat(wide.produce(connect(), first, 0))
                .as("a retry is still known for one")
                .allMatch(answer -> answer.errorCode() == Errors.NONE.code() && answer.baseOffset() == 0);
        assertServesANewClient("after");
    }

    @ParameterizedTest
    @EnumSource
    void whatFillsTheBudgetFitsTheHeapAgainAtTheNextStart(StoredState state) throws Exception {
        start("64m", "--set=journal_checkpoint_bytes=1000000");
        topic("wide", 500);
        topic("narrow", 1).commit(connect(), "first", 0);
        WireConnection connection = connect();
        int added = 0;
        short error;
        while ((error = state.add(connection, added)) == Errors.NONE.code()) {
            added++;
        }
        assertThat(Errors.forCode(error)).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(askForLag()).contains("first");

        weir.kill();
        weir.start();
        assertThat(Errors.forCode(state.add(connect(), added))).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(askForLag()).contains("first");
    }

    @Test
    void whatWasDeletedIsNotRememberedForLong() throws Exception {
        start("64m");
        try (Admin admin = weir.clients().admin()) {
            for (int i = 0; i < 200; i++) {
                admin.createTopics(List.of(new NewTopic("brief", 5000, (short) 1)))
                        .all()
                        .get();
                admin.deleteTopics(List.of("brief")).all().get();
            }
        }
        weir.kill();
        weir.start();
        assertServesANewClient("after");
    }
}
