package dev.weir.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaStoreTest {
    private final FakeSchemaLog log = new FakeSchemaLog();
    private final RegistryRig registry = new RegistryRig(log);

    private void add(String key, String value) {
        log.add(key.replace('\'', '"'), value.replace('\'', '"'));
    }

    @Test
    void recordsAreInConfluentsFormat() {
        registry.register("s", "'int'");
        registry.call("PUT /config", "{'compatibility':'FULL'}");
        registry.call("DELETE /subjects/s");
        assertThat(log.entries.values())
                .map(entry -> (entry.key() + " " + entry.value()).replace('"', '\''))
                .containsExactly(
                        "{'keytype':'SCHEMA','subject':'s','version':1,'magic':1} {'subject':'s','version':1,'id':1,'schema':'\\'int\\'','deleted':false}",
                        "{'keytype':'CONFIG','subject':null,'magic':0} {'compatibilityLevel':'FULL'}",
                        "{'keytype':'DELETE_SUBJECT','subject':'s','magic':0} {'subject':'s','version':1}");
    }

    @Test
    void anotherRegistrysTopicIsTakenOverAndWhatIsUnusableIsPassedOver() {
        log.createWith(Map.of("cleanup.policy", "compact"));
        add(
                "{'subject':'p','version':3,'magic':1,'keytype':'SCHEMA'}",
                "{'id':41,'schemaType':'PROTOBUF','schema':'syntax=\\'proto3\\';message A{int32 a=1;}'}");
        add("{'keytype':'SCHEMA','subject':'q','version':1,'magic':1}", "{'id':41,'schema':'[]'}");
        add("rubbish", "{}");
        add("{'keytype':'CONFIG','magic':0}", "{'compatibilityLevel':'NONE'}");
        assertThat(registry.call("GET /subjects")).isEqualTo("['p']");
        assertThat(registry.call("GET /config")).contains("NONE");
        assertThat(registry.register("p", "syntax = 'proto3'; message A { int32 a = 1; }", "'schemaType':'PROTOBUF'"))
                .isEqualTo("{'id':41}");
        assertThat(registry.register("r", "'int'")).isEqualTo("{'id':42}");

        registry.call("DELETE /subjects/p");
        registry.call("DELETE /subjects/p?permanent=true");
        log.compact();
        assertThat(new RegistryRig(log).call("GET /subjects?deleted=true"))
                .doesNotContain("'p'")
                .contains("'r'");
    }

    @Test
    void aKnownIdIsAnsweredWithoutTheLogUntilTheTopicIsReplaced() {
        new RegistryRig(log).register("s", "'int'");
        assertThat(registry.call("GET /schemas/ids/1/schema")).isEqualTo("'int'");
        int reads = log.reads;
        assertThat(registry.call("GET /schemas/ids/1/schema")).isEqualTo("'int'");
        assertThat(log.reads).isEqualTo(reads);

        log.createWith(Map.of("cleanup.policy", "compact"));
        new RegistryRig(log).register("s", "'long'");
        assertThat(registry.call("GET /schemas/ids/1/schema")).isEqualTo("'long'");
    }

    @Test
    void aNodeThatMayHaveMissedTombstonesLoadsAgain() {
        log.createWith(Map.of("cleanup.policy", "compact", "delete.retention.ms", "0"));
        registry.register("s", "'int'");
        var other = new RegistryRig(log);
        other.call("DELETE /subjects/s");
        other.call("DELETE /subjects/s?permanent=true");
        log.compact();
        assertThat(registry.call("GET /subjects?deleted=true")).isEqualTo("[]");
    }

    @Test
    void anImportCannotGiveADeletedIdToAnotherSchema() {
        var other = new RegistryRig(log);
        registry.register("s", "'int'");
        assertThat(other.call("GET /schemas/ids/1/schema")).isEqualTo("'int'");
        registry.call("DELETE /subjects/s");
        registry.call("DELETE /subjects/s?permanent=true");
        registry.call("PUT /mode", "{'mode':'IMPORT'}");
        log.compact();

        var restarted = new RegistryRig(log);
        assertThat(restarted.register("s", "'long'", "'id':1")).startsWith("42205 The id 1 belonged to another schema");
        assertThat(restarted.register("s", "{'type':'int'}", "'id':1")).isEqualTo("{'id':1}");
        assertThat(other.call("GET /schemas/ids/1/schema")).isEqualTo("'int'");
    }

    @Test
    void aDeletedIdComesBackOnlyWithTheSameReferences() {
        String references = "'references':[{'name':'R','subject':'part','version':1}]";
        registry.register("part", RegistryRig.record("'a','type':'int'"));
        assertThat(registry.register("whole", "['null','R']", references)).isEqualTo("{'id':2}");
        for (String subject : List.of("whole", "part")) {
            registry.call("DELETE /subjects/" + subject);
            registry.call("DELETE /subjects/" + subject + "?permanent=true");
        }
        registry.register("part", RegistryRig.record("'a','type':'string'"));
        registry.call("PUT /mode/whole", "{'mode':'IMPORT'}");
        assertThat(registry.register("whole", "['null','R']", references + ",'id':2"))
                .startsWith("42205 The id 2 belonged to another schema");
    }

    @Test
    void aTopicThatWouldLoseSchemasIsRefused() {
        log.createWith(Map.of());
        assertThat(registry.register("s", "'int'")).startsWith("50001").contains("cleanup.policy=compact");
    }

    @Test
    void aFullRegistryStillTakesDeletes() {
        var small = new RegistryRig(log, 500);
        small.register("s", "'int'");
        assertThat(small.register("t", "'int'")).startsWith("42205").contains("limit");
        small.call("DELETE /subjects/s/versions/1");
        small.call("DELETE /subjects/s?permanent=true");
        assertThat(small.register("t", "'int'")).isEqualTo("{'id':2}");
    }

    @Test
    void anIdMeansOneSchemaThroughRacesAndLostMessages() throws Exception {
        Random random = new Random(1);
        log.loses = () -> random.nextInt(8) == 0;
        Map<String, String> schemaOfId = new ConcurrentHashMap<>();
        List<Callable<Void>> nodes = IntStream.range(0, 4)
                .<Callable<Void>>mapToObj(node -> () -> {
                    var own = new RegistryRig(log);
                    for (int i = 0; i < 40; i++) {
                        String schema = "{'type':'fixed','name':'F','size':" + (i % 2 == 0 ? i : 100 * node + i) + "}";
                        String id = own.register("s" + node + "-" + i, schema).replaceAll("\\D", "");
                        assertThat(schemaOfId.computeIfAbsent(id, unused -> schema))
                                .isEqualTo(schema);
                        assertThat(registry.call("GET /schemas/ids/" + id + "/schema"))
                                .isEqualTo(schema);
                    }
                    return null;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Void> node : threads.invokeAll(nodes)) {
                node.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(schemaOfId).hasSize(100);
        assertThat(log.entries).hasSize(160);
    }
}
