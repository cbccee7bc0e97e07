package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitTestsTest {
    private static final String CONFIG = """
            input: {amqp_0_9: {urls: ['${UNSET}']}}
            pipeline:
              processors:
                - dedupe: {cache: seen, key: '${! content() }'}
                - resource: lookup
                - label: suffix
                  mapping: root = content() + "${SUFFIX:}"
            processor_resources:
              - {label: lookup, mapping: 'root = content().uppercase()'}
            cache_resources: [{label: seen, memory: {}}]
            """;

    @TempDir
    Path directory;

    private List<TestResult> run(String tests) throws Exception {
        Path config = Files.writeString(directory.resolve("a.yaml"), CONFIG);
        Files.writeString(directory.resolve("doc.json"), "{\"A\": [1, 2]}");
        Files.writeString(directory.resolve("twice.blobl"), "root = this * 2");
        return PipelineConfig.fromFile(config).test(Files.writeString(directory.resolve("t.yaml"), "tests: " + tests));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            input_batch: [content: a, content: a]                              | content_equals: A                |
            input_batches: [[content: a], [content: a]]                        | content_matches: ^A$             |
            input_batch: [content: a], environment: {SUFFIX: x}                | content_equals: Ax               |
            input_batch: [content: a], mocks: {lookup: {noop: {}}}             | content_equals: a                |
            input_batch: [content: a], mocks: {/pipeline/processors/2: {mapping: root = 1}} | json_equals: 1      |
            input_batch: [content: a], target_processors: suffix               | content_equals: a                |
            input_batch: [content: a], target_processors: lookup               | content_equals: A                |
            input_batch: [content: a], target_processors: 'a.yaml#/processor_resources/0' | content_equals: A     |
            input_batch: [content: a], target_processors: /processor_resources | content_equals: A                |
            input_batch: [content: a], mocks: {/pipeline/processors/-: {mapping: root = content() + "z"}} | content_equals: Az |
            input_batch: [content: a], environment: {STAGE: b}, mocks: {suffix: {mapping: root = env("STAGE")}} | content_equals: b |
            `input_batch: [content: a], mocks: {suffix: {mapping: 'root = "${NOT_SET:aGk=|base64decode}"'}}` | content_equals: hi |
            input_batch: [content: '{"a": 1.50}']                              | json_equals: {A: 1.5}            |
            input_batch: [content: 4], target_mapping: twice.blobl             | bloblang: this == 8              |
            input_batch: [json_content: {a: [1, 2]}]                           | file_json_equals: doc.json       |
            input_batch: [file_content: doc.json]                              | file_equals: doc.json            |
            input_batch: [json_content: {a: [1, 2], b: '3'}]                   | json_contains: {A: [1], B: '3'}  |
            input_batch: [metadata: {n: 1}]                                    | metadata_equals: {n: 1}          |
            input_batch: [content: a]                                          | content_equals: ''               | expected '', but got 'A'
            input_batch: [content: a]                                          | content_matches: b               | content_matches
            input_batch: [json_content: {b: '3'}]                              | json_contains: {B: 3}            | json_contains
            input_batch: [json_content: {a: 1, b: 2}]                          | json_equals: {A: 1}              | json_equals
            input_batch: [content: a]                                          | json_equals: {}                  | invalid JSON
            input_batch: [metadata: {n: 1}]                                    | metadata_equals: {n: 2}          | expected 'n=2'
            input_batch: [content: a]                                          | bloblang: errored()              | is false
            input_batch: [content: a, content: b]                              | content_equals: A                | batches of the sizes [1]
            input_batch: [content: a], mocks: {lookpu: {noop: {}}}             | content_equals: a                | nothing labelled lookpu
            input_batch: [content: a], mocks: {lookup: {nop: {}}}              | content_equals: a                | did you mean 'noop'
            input_batch: [file_content: gone]                                  | content_equals: a                | no such file
            """)
    void aTestPassesOrSaysWhyNot(String given, String expected, String failure) throws Exception {
        String test = "{name: t, %s, output_batches: [[%s]]}".formatted(given, expected);

        // Twice, which shows that the second has a cache of its own.
        assertThat(run("[%1$s, %1$s]".formatted(test))).hasSize(2).allSatisfy(result -> {
            if (failure == null) {
                assertThat(result.failures()).isEmpty();
            } else {
                assertThat(result.failures()).singleElement().asString().contains(failure);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {"|#''#true", ">#''#true", "|#\\n#false", "|+#\\n#false"})
    void aLastBlockEndsInALineBreakOnlyIfTheFileDoes(String style, String end, boolean passes) throws Exception {
        String tests = "\n- name: t\n  input_batch: [content: a]\n  output_batches:\n  - - content_equals: " + style
                + "\n        A" + end.translateEscapes();

        assertThat(run(tests).get(0).failures().isEmpty()).isEqualTo(passes);
    }

    @Test
    void aMisspeltConditionIsAnErrorAndNoPass() {
        assertThatThrownBy(() -> run("[{name: t, output_batches: [[content_equal: a]]}]"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("t.yaml:1:")
                .hasMessageContaining("did you mean 'content_equals'");
    }
}
