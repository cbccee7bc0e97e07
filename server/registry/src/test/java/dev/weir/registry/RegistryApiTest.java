package dev.weir.registry;

import static dev.weir.registry.RegistryRig.body;
import static dev.weir.registry.RegistryRig.record;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryApiTest {
    private static final String FIRST = record("'a','type':'int'");
    private static final String SECOND = record("'a','type':'int'", "'b','type':'int','default':0");

    private final FakeSchemaLog log = new FakeSchemaLog();
    private final RegistryRig registry = new RegistryRig(log);

    @Test
    void readingMakesNoTopic() {
        assertThat(registry.call("GET /subjects")).isEqualTo("[]");
        assertThat(registry.call("GET /config")).isEqualTo("{'compatibilityLevel':'BACKWARD'}");
        assertThat(registry.register("s", "{")).startsWith("42201");
        assertThat(log.topic()).isEmpty();
    }

    @Test
    void aSchemaHasOneIdInEverySubjectAndLayout() {
        assertThat(registry.register("s", FIRST)).isEqualTo("{'id':1}");
        assertThat(registry.register("s", SECOND)).isEqualTo("{'id':2}");
        assertThat(registry.register("s", FIRST.replace(",", " , "))).isEqualTo("{'id':1}");
        assertThat(registry.register("t", SECOND)).isEqualTo("{'id':2}");

        assertThat(registry.call("GET /subjects/s/versions")).isEqualTo("[1,2]");
        assertThat(registry.call("GET /subjects?offset=1&limit=5")).isEqualTo("['t']");
        assertThat(registry.call("GET /subjects/s/versions/latest"))
                .startsWith("{'subject':'s','version':2,'id':2,'schema':");
        assertThat(registry.call("GET /schemas/ids/1/schema")).isEqualTo(FIRST);
        assertThat(registry.call("GET /schemas/ids/2/versions"))
                .isEqualTo("[{'subject':'s','version':2},{'subject':'t','version':1}]");
        assertThat(registry.call("POST /subjects/s", body(FIRST, ""))).contains("'version':1");
        assertThat(registry.call("GET /schemas?latestOnly=true"))
                .doesNotContain("'id':1")
                .contains("'subject':'t'");
    }

    @Test
    void normalizingIgnoresTheOrderOfKeys() {
        registry.register("s", "{'type':'string','title':'x'}", "'schemaType':'JSON'");
        String reordered = body("{'title':'x','type':'string'}", "'schemaType':'JSON'");
        assertThat(registry.call("POST /subjects/s", reordered)).startsWith("40403");
        assertThat(registry.call("POST /subjects/s?normalize=true", reordered)).contains("'id':1");
        registry.call("PUT /config", "{'normalize':true}");
        assertThat(registry.call("POST /subjects/s/versions", reordered)).isEqualTo("{'id':1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET /subjects/none/versions           | ``                                            | 40401
            GET /subjects/s/versions/2            | ``                                            | 40402
            GET /subjects/s/versions/0            | ``                                            | 42202
            GET /schemas/ids/9                    | ``                                            | 40403
            GET /config/s                         | ``                                            | 40408
            GET /mode/s                           | ``                                            | 40409
            GET /nothing                          | ``                                            | 404
            PUT /subjects                         | ``                                            | 405
            PUT /config                           | {'compatibility':'SIDEWAYS'}                  | 42203
            PUT /config/s                         | {'alias':'t'}                                 | 42203
            PUT /mode                             | {'mode':'X'}                                  | 42204
            PUT /mode                             | {'mode':'IMPORT'}                             | 42205
            POST /subjects/s/versions             | [                                             | 400
            POST /subjects/s/versions             | {'schema':'[]','schemaType':'XML'}            | 42201
            POST /subjects/t/versions             | {'schema':'[]','id':7}                        | 42205
            POST /subjects/t/versions             | {'schema':'[]','ruleSet':{'domainRules':[1]}} | 42201
            POST /subjects/:.other:s/versions     | {'schema':'[]'}                               | 42208
            POST /subjects/s/versions             | {'schema':'{}','schemaType':'JSON'}           | 409
            DELETE /subjects/s?permanent=true     | ``                                            | 40405
            DELETE /subjects/s/versions/1?permanent=true | ``                                     | 40407
            """)
    void aBadRequestGetsConfluentsCodeAndChangesNothing(String line, String body, String code) {
        registry.register("s", FIRST);
        assertThat(registry.call(line, body)).startsWith(code + " ");
        assertThat(log.entries).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, yyyy",
        "BACKWARD, nyyy",
        "BACKWARD_TRANSITIVE, nyny",
        "FORWARD, ynyy",
        "FORWARD_TRANSITIVE, ynyn",
        "FULL, nnyy",
        "FULL_TRANSITIVE, nnnn"
    })
    void eachLevelLooksInItsDirectionAndAsFarBack(String level, String verdicts) {
        String a = "'a','type':'int','default':0";
        String b = "'b','type':'int','default':0";
        registry.register("s", FIRST);
        registry.register("s", record(a, b));
        registry.call("PUT /config/s", "{'compatibility':'" + level + "'}");
        assertThat(Stream.of(
                                record(a, "'c','type':'int'"),
                                record("'a','type':'long'"),
                                record(a, "'b','type':'int'"),
                                record(b))
                        .map(next -> registry.call("POST /compatibility/subjects/s/versions", body(next, ""))
                                        .contains("true")
                                ? "y"
                                : "n")
                        .collect(joining()))
                .isEqualTo(verdicts);
    }

    @Test
    void aRefusalNamesTheField() {
        registry.register("s", FIRST);
        String next = record("'a','type':'int'", "'late','type':'int'");
        assertThat(registry.register("s", next))
                .startsWith("409")
                .contains("BACKWARD", "version 1", "the field 'late'", "no default");
        assertThat(registry.call("POST /compatibility/subjects/s/versions/1?verbose=true", body(next, "")))
                .contains("'is_compatible':false", "'late'");
    }

    @Test
    void aDeleteIsSoftFirstAndNoIdIsEverGivenAgain() {
        registry.register("s", FIRST);
        registry.register("s", SECOND);
        registry.call("PUT /config/s", "{'compatibility':'NONE'}");
        assertThat(registry.call("DELETE /subjects/s/versions/latest")).isEqualTo("2");
        assertThat(registry.call("DELETE /subjects/s/versions/2")).startsWith("40406");
        assertThat(registry.call("DELETE /subjects/s")).isEqualTo("[1]");
        assertThat(registry.call("DELETE /subjects/s")).startsWith("40404");
        assertThat(registry.call("GET /config/s")).startsWith("40408");
        assertThat(registry.call("GET /subjects")).isEqualTo("[]");
        assertThat(registry.call("GET /subjects/s/versions?deleted=true")).isEqualTo("[1,2]");
        assertThat(registry.call("GET /schemas/ids/2/schema")).isEqualTo(SECOND);

        assertThat(registry.call("DELETE /subjects/s?permanent=true")).isEqualTo("[1,2]");
        assertThat(registry.call("GET /schemas/ids/2")).startsWith("40403");
        log.compact();
        var restarted = new RegistryRig(log);
        assertThat(restarted.register("s", "'int'")).isEqualTo("{'id':3}");
        assertThat(restarted.call("GET /subjects/s/versions")).isEqualTo("[1]");
    }

    @Test
    void whatIsReferredToStays() {
        String reference = "'references':[{'name':'R','subject':'part','version':-1}]";
        assertThat(registry.register("whole", "['null','R']", reference))
                .startsWith("42201")
                .contains("does not exist");
        registry.register("part", FIRST);
        assertThat(registry.register("whole", "['null','R']", reference)).isEqualTo("{'id':2}");
        assertThat(registry.call("GET /schemas/ids/2")).contains("'subject':'part','version':1");
        assertThat(registry.call("GET /subjects/part/versions/1/referencedby")).isEqualTo("[2]");
        assertThat(registry.call("DELETE /subjects/part")).startsWith("42206");
        registry.call("DELETE /subjects/whole");
        assertThat(registry.call("DELETE /subjects/part")).isEqualTo("[1]");
        assertThat(registry.call("DELETE /subjects/part?permanent=true")).startsWith("42206");
    }

    @Test
    void importKeepsIdsAndReadOnlyRefusesChanges() {
        registry.call("PUT /mode", "{'mode':'IMPORT'}");
        assertThat(registry.register("s", FIRST, "'id':100,'version':7")).isEqualTo("{'id':100}");
        assertThat(registry.register("t", SECOND, "'id':100"))
                .startsWith("42205")
                .contains("another schema");
        assertThat(registry.register("s", SECOND, "'id':101,'version':7")).startsWith("42205");
        registry.call("PUT /mode", "{'mode':'READONLY'}");
        assertThat(registry.register("s", SECOND)).startsWith("42205");
        assertThat(registry.call("DELETE /subjects/s")).startsWith("42205");
        assertThat(registry.register("s", FIRST)).isEqualTo("{'id':100}");
        registry.call("PUT /mode/s", "{'mode':'READWRITE'}");
        assertThat(registry.register("s", SECOND)).isEqualTo("{'id':101}");
        assertThat(registry.call("GET /subjects/s/versions")).isEqualTo("[7,8]");
    }

    @Test
    void theRightsOnATopicGuardItsSubjects() {
        registry.register("open-value", FIRST);
        registry.register("secret-key", SECOND);
        registry.permissions = (operation, type, name) -> name.equals("open")
                && Set.of(AclOperation.DESCRIBE, AclOperation.WRITE).contains(operation);
        assertThat(registry.call("GET /subjects")).isEqualTo("['open-value']");
        assertThat(registry.call("GET /schemas")).doesNotContain("secret");
        assertThat(registry.call("GET /schemas/ids/1/schema")).isEqualTo(FIRST);
        assertThat(List.of(
                        "GET /schemas/ids/2",
                        "GET /schemas/ids/2/subjects",
                        "GET /subjects/secret-key/versions",
                        "GET /subjects/secret-key/versions/1",
                        "GET /subjects/secret-key/versions/1/referencedby",
                        "GET /config/secret-key",
                        "POST /subjects/secret-key",
                        "POST /subjects/secret-key/versions",
                        "POST /compatibility/subjects/secret-key/versions",
                        "DELETE /subjects/open-value",
                        "DELETE /subjects/open-value/versions/1",
                        "PUT /config",
                        "PUT /mode/open-value",
                        "DELETE /config/open-value"))
                .allSatisfy(line ->
                        assertThat(registry.call(line, body(SECOND, ""))).startsWith("40301"));
        assertThat(registry.register(
                        "open-key", "['R']", "'references':[{'name':'R','subject':'secret-key','version':1}]"))
                .startsWith("40301");
        assertThat(registry.register("open-key", "'int'")).isEqualTo("{'id':3}");
    }
}
