package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import dev.weir.harness.MongoServer;
import dev.weir.harness.RestartableServer;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MongoInterop {
    private static final String PASSWORD = "weir-mongo-password";

    private static MongoServer mongo;
    private static MongoClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        mongo = MongoServer.start(directory);
        try (MongoClient first = MongoClients.create("mongodb://" + mongo.address())) {
            first.getDatabase("admin")
                    .runCommand(new Document("createUser", "weir")
                            .append("pwd", PASSWORD)
                            .append("roles", List.of("root")));
        }
        client = MongoClients.create("mongodb://weir:" + PASSWORD + "@" + mongo.address() + "/?journal=true");
    }

    @AfterAll
    static void stop() {
        client.close();
        mongo.close();
    }

    private static MongoCollection<Document> collection(String name) {
        return client.getDatabase("db").getCollection(name);
    }

    private static String component(String collection, String fields) {
        return "mongodb: {url: 'mongodb://%s', database: db, username: weir, password: %s, collection: '%s', %s}"
                .formatted(mongo.address(), PASSWORD, collection, fields);
    }

    private static List<String> read(String collection, String fields) throws InterruptedException {
        try (ComponentTester tester = new ComponentTester()) {
            return tester.read(component(collection, fields)).stream()
                    .flatMap(List::stream)
                    .map(Message::text)
                    .toList();
        }
    }

    /** The text of each message, or its error after an exclamation mark. */
    private static List<String> process(String collection, String fields, String... texts) throws InterruptedException {
        try (ComponentTester tester = new ComponentTester()) {
            return tester
                    .processor(component(collection, fields))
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
        protected List<String> secrets() {
            return List.of(PASSWORD);
        }

        @Override
        protected String input() {
            return component(name, "query: 'root = {}', json_marshal_mode: relaxed");
        }

        @Override
        protected Optional<String> inputWithWrongSecret() {
            return Optional.of(input().replace(PASSWORD, WRONG_SECRET));
        }

        @Override
        protected void feed(List<Sample> samples) {
            // A few at a time, since the driver keeps its buffers, and the contract measures the heap.
            for (int from = 0; from < samples.size(); from += 16) {
                collection(name)
                        .insertMany(samples.subList(from, Math.min(from + 16, samples.size())).stream()
                                .map(sample -> Document.parse(sample.json()))
                                .toList());
            }
        }

        /** In place of the contract's case, whose samples would all have arrived before the server dies. */
        @Test
        void aResultThatIsCutOffIsReadAgainAndNotTakenForComplete() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = startFed(Sample.range(0, FLOOD, LARGE_BYTES), "pipeline: {" + SMALL_BUDGET + "}");
            await("the output is slow", sink::isHolding);
            mongo.kill();
            try {
                sink.acceptAll();
                await("it is not ready", () -> !pipeline.isReady());
            } finally {
                mongo.restart();
            }
            awaitWritten(0, FLOOD);
            assertThat(pipeline.awaitEnd()).isEmpty();
        }

        @Test
        void aServerThatHangsInTheMiddleOfAResultIsNamed() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = startFed(Sample.range(0, FLOOD, LARGE_BYTES), "pipeline: {" + SMALL_BUDGET + "}");
            await("the output is slow", sink::isHolding);
            mongo.pause();
            try {
                sink.acceptAll();
                await("it says so", () -> log().contains("has sent nothing for"));
            } finally {
                mongo.resume();
            }

            awaitWritten(0, FLOOD);
            assertThat(pipeline.awaitEnd()).isEmpty();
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
            return Optional.of(mongo);
        }

        @Override
        protected List<String> secrets() {
            return List.of(PASSWORD);
        }

        @Override
        protected String output() {
            return component(name, "operation: insert-one, document_map: root = this, max_in_flight: 4");
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("root = this", "'root = if this.bad { {\"_id\": []} } else { this }'"));
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(output().replace(PASSWORD, WRONG_SECRET));
        }

        @Override
        protected List<Integer> read() {
            return collection(name)
                    .find()
                    .projection(new Document("n", 1))
                    .map(document -> document.getInteger("n"))
                    .into(new ArrayList<>());
        }
    }

    @Test
    void aDocumentKeepsItsTypesFromOneCollectionToAnother() throws Exception {
        String document = """
                {"_id":{"$oid":"65f000000000000000000001"},"at":{"$date":{"$numberLong":"1700000000000"}},\
                "big":{"$numberLong":"1"},"exact":{"$numberDecimal":"19.90"},"text":"a \\" b\\\\","whole":{"$numberDouble":"2.0"}}""";
        assertThat(process("typed", "document_map: root = this", document)).containsExactly(document);
        assertThat(read("typed", "query: 'root.at.\"$lt\" = now().ts_parse(\"2006-01-02T15:04:05Z07:00\")'"))
                .containsExactly(document);
    }

    @Test
    void aQuerySortsByItsFieldsInTheirOrder() throws Exception {
        process(
                "sorted",
                "document_map: root = this",
                "{\"_id\":1,\"z\":1,\"a\":2}",
                "{\"_id\":2,\"z\":2,\"a\":3}",
                "{\"_id\":3,\"z\":1,\"a\":1}");
        assertThat(read(
                        "sorted",
                        "query: 'root = {}', sort: {z: 1, a: -1}, limit: 2, batch_size: 5, json_marshal_mode: relaxed"))
                .containsExactly("{\"_id\":1,\"a\":2,\"z\":1}", "{\"_id\":3,\"a\":1,\"z\":1}");
        String stages = "[{\"$sort\": {\"z\": -1, \"a\": 1}}, {\"$project\": {\"_id\": 1}}]";
        assertThat(read(
                        "sorted",
                        "operation: aggregate, json_marshal_mode: relaxed, query: 'root = \"\"\"" + stages + "\"\"\"'"))
                .containsExactly("{\"_id\":2}", "{\"_id\":3}", "{\"_id\":1}");
        assertThatThrownBy(() -> read("sorted", "operation: aggregate, query: 'root = " + stages + "'"))
                .hasMessageContaining("as a string of JSON");
        assertThatThrownBy(() -> read("sorted", "query: 'root.\"$nothing\" = 1'"))
                .hasMessageContaining("$nothing");
    }

    @Test
    void theProcessorFlagsJustTheMessagesThatFail() throws Exception {
        assertThat(process(
                        "in${! this.c }",
                        "document_map: root = this.d",
                        "{\"c\":1,\"d\":{\"_id\":1}}",
                        "{\"c\":1,\"d\":{\"_id\":1}}",
                        "{\"c\":2,\"d\":{\"_id\":1}}",
                        "{\"c\":1,\"d\":7}",
                        "{\"c\":1,\"d\":{\"_id\":2}}"))
                .extracting(result -> result.startsWith("!"))
                .containsExactly(false, true, false, true, false);
        assertThat(List.of(collection("in1").countDocuments(), collection("in2").countDocuments()))
                .containsExactly(2L, 1L);
    }

    @Test
    void aValueFromAMessageCannotWidenAFilter() throws Exception {
        process("guarded", "operation: insert-one, document_map: root._id = this.id", "{\"id\":1}", "{\"id\":2}");
        String find = "operation: find-one, json_marshal_mode: relaxed, filter_map: ";

        assertThat(process(
                                "guarded",
                                "operation: delete-many, filter_map: root._id = this.id",
                                "{\"id\":{\"$ne\":null}}")
                        .get(0))
                .contains("query operator");
        assertThat(process("guarded", find + "root._id = this.id", "{\"id\":{\"$numberInt\":\"1\"}}"))
                .containsExactly("{\"_id\":1}");
        assertThat(process("guarded", find + "'root._id.\"$gt\" = content().number()'", "1"))
                .containsExactly("{\"_id\":2}");
        assertThat(process("guarded", find + "'root._id.\"$gt\" = content().length()'", "x"))
                .containsExactly("{\"_id\":2}");
        assertThat(process("guarded", find + "root = this.filter", "{\"filter\":{\"_id\":{\"$gt\":1}}}"))
                .containsExactly("{\"_id\":2}");
    }

    @Test
    void eachOperationDoesWhatItsNameSays() throws Exception {
        String byId = "filter_map: root._id = this.id, ";
        String all =
                "operation: aggregate, json_marshal_mode: relaxed, document_map: 'root = [{\"$sort\": {\"_id\": 1}}]'";
        process(
                "ops",
                byId + "operation: update-one, upsert: true, document_map: 'root.\"$inc\".v = 1'",
                "{\"id\":1}",
                "{\"id\":1}",
                "{\"id\":2}",
                "{\"id\":3}");
        process(
                "ops",
                byId + "operation: replace-one, hint_map: root._id = 1, document_map: root.w = 5",
                "{\"id\":2}",
                "{\"id\":4}");
        process("ops", byId + "operation: delete-one", "{\"id\":3}");
        assertThat(process("ops", all, "")).containsExactly("[{\"_id\":1,\"v\":2},{\"_id\":2,\"w\":5}]");
        assertThat(process("ops", byId + "operation: find-one", "{\"id\":9}", "{\"id\":2}"))
                .containsExactly(
                        "!mongo: no documents in result",
                        "{\"_id\":{\"$numberInt\":\"2\"},\"w\":{\"$numberInt\":\"5\"}}");
        assertThat(process("ops", byId + "operation: update-one, document_map: root = this", "{\"id\":1}")
                        .get(0))
                .contains("such as $set");
        assertThat(process("ops", "operation: delete-many, filter_map: root = deleted()", "")
                        .get(0))
                .contains("must give an object");
        process("ops", "operation: delete-many, filter_map: 'root = {}'", "");
        assertThat(process("ops", all, "")).containsExactly("[]");
    }
}
