package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigLoaderTest {
    private static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "");
    private static final Field<List<String>> TOPICS = Field.required("topics", Type.listOf(Type.string()), "");
    private static final Type<Config> QUEUE = Type.block(
            TOPICS, PASSWORD, BatchPolicy.FIELD, Field.tuning("buffer_cap"), Field.unsupported("rate_limit", "Wait."));

    @TempDir
    Path directory;

    private static ConfigLoader loader(String yaml) {
        return PipelineConfig.fromText(yaml)
                .environment(Map.of("TOKEN", "hunter22", "EMPTY", ""))
                .component(Component.input("queue", "", QUEUE, (config, context) -> {
                    throw new IOException(
                            "cannot log in with " + config.get(PASSWORD).reveal());
                }))
                .component(Component.processor("shape", "", Type.mapping(), (mapping, context) -> List::of))
                .component(Component.output(
                        "bin",
                        "",
                        Type.block(),
                        (config, context) -> new FakeSink(null).with(OutputPolicy.of(OutputPolicy.Order.KEPT))));
    }

    private static ConfigLoader valid(String more) {
        return loader("input: {queue: {topics: [a]}}\noutput: {bin: {}}\n" + more);
    }

    private static List<String> problems(ConfigLoader loader) {
        return loader.lint().stream().map(Problem::toString).toList();
    }

    @Test
    void everyProblemIsReportedWithItsPlace() {
        assertThat(problems(loader("""
                input:
                  queue:
                    topcis: [a]
                    buffer_cap: 256
                    rate_limit: slow
                    batching: {count: ${TOKEN}, period: 5}
                pipeline:
                  ordering: kye
                  processors:
                    - awk: {}
                    - shap: root = this
                    - resource: ${UNSET}
                output:
                  bin: {}
                  bin: {}
                """)))
                .containsExactly(
                        "config:3:5: error: unknown field 'topcis' in queue; did you mean 'topics'?",
                        "config:4:5: warning: buffer_cap has no equivalent in Weir and is ignored",
                        "config:5:5: error: rate_limit is unsupported in Weir. Wait.",
                        "config:6:23: error: count: expected a whole number from 0 up, but found '${TOKEN}'",
                        "config:6:41: error: period: expected a duration such as 500ms, 10s or 1h30m, but found '5'",
                        "config:8:13: error: ordering: expected one of key, partition, none, but found 'kye'; did you"
                                + " mean 'key'?",
                        "config:10:7: error: the Benthos processor 'awk' is unsupported in Weir. Write it as a `mapping`, or run a program with `subprocess`.",
                        "config:11:7: error: unknown processor 'shap'; did you mean 'shape'?",
                        "config:12:16: error: processor_resources has nothing labelled ''",
                        "config:12:17: error: environment variable UNSET is not set; set it, or write ${UNSET:default}",
                        "config:15:3: error: bin is already set on line 14");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        `error_handling: {strict: true};pipeline: {processors: [try: [catch: []]]}`   | skips catch; use try_catch
        `pipeline: {processors: [metric: {type: counter, name: 'a${! this }'}]}`       | name is not interpolated
        `pipeline: {processors: [mapping: 'root = "${! this }"']}`                     | mapping is not interpolated
        """)
    void whatWouldNotDoWhatItSaysIsWarnedOf(String config, String warning) {
        assertThat(problems(loader("input: {queue: {topics: [a]}}\noutput: {bin: {}}\n" + config.replace(';', '\n'))))
                .singleElement()
                .asString()
                .contains("warning:", warning);
    }

    @Test
    void anEmptyShutdownDelayIsNone() {
        assertThat(valid("shutdown_delay: ''").load().process().shutdownDelay()).isZero();
    }

    @Test
    void aMistakeInBloblangPointsIntoTheFile() {
        List<Problem> problems = valid("""
                pipeline:
                  processors:
                    - shape: |
                        root.a = 1
                        root.b = )
                """).lint();

        assertThat(problems).extracting(Problem::line, Problem::column).containsExactly(tuple(7, 18));
    }

    @Test
    void byteOrderMarksLineEndingsAnchorsAndDefaultsAreRead() {
        PipelineConfig config = valid("").load();
        assertThat(config.process().http().address().getHostString()).isEqualTo("127.0.0.1");

        String yaml = """
                input: {queue: {topics: [a], rate_limit: ''}}

                output: {bin: }
                logger:
                  static_fields: &shared {level: '${EMPTY:warn}'}
                  <<: *shared
                metrics: {none: {}}
                buffer: {none: {}}
                shutdown_timeout: 1m30s""";
        config = loader("\uFEFF" + yaml.replace("\n", "\r\n")).load();

        assertThat(config.warnings()).isEmpty();
        assertThat(config.process().logging().level()).isEqualTo("WARN");
        assertThat(config.process().servesMetrics()).isFalse();
        assertThat(config.process().shutdownTimeout()).hasSeconds(90);
    }

    @Test
    void envFilesResourceFilesAndOverridesCombine() throws IOException {
        Path env = Files.writeString(directory.resolve("env"), "\uFEFF# note\r\nexport WAIT=\"7s\"\r\n\r\nB=1");
        Path resources =
                Files.writeString(directory.resolve("r.yaml"), "processor_resources: [{label: r, shape: root = 1}]");

        PipelineConfig config = valid("shutdown_delay: ${WAIT}")
                .envFile(env)
                .resourceFile(resources)
                .set("pipeline.processors.0.resource=r")
                .set("http.address=:80")
                .load();

        assertThat(config.process().shutdownDelay()).hasSeconds(7);
        assertThat(config.process().http().address().getPort()).isEqualTo(80);
        assertThat(problems(valid("").set("pipeline.thread=2")))
                .containsExactly("--set pipeline.thread: error: unknown field 'thread' in pipeline; did you mean"
                        + " 'threads'?");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "buffer: {sqlite: {path: a}}|sqlite is unsupported",
                "buffer: {system_window: {size: 1s, slide: 2s}}|slide must fit into size",
                "buffer: {memory: {limit: 5}}|at least 1KiB",
                "metrics: {statsd: {}}|statsd is unsupported",
                "error_handling: {strategy: ignore}|one of none, reject, retry",
                "pipeline: {ordering: none, partitioning: a}|has no effect",
                "pipeline: [|not valid YAML",
                "output_resources: [{label: a, retry: {output: {resource: a}}}]|ends up using itself",
                "output_resources: [bin: {}]|needs a label",
                "input_resources: [{label: a, queue: {topics: []}, password: x}]|belongs inside queue"
            })
    void nothingThatMattersPassesInSilence(String more, String complaint) {
        assertThatThrownBy(valid(more)::load)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aliasesCannotExhaustMemory() {
        String bomb = IntStream.range(1, 40)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%3$d]\n".formatted(i, i, i - 1))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));

        assertThat(problems(loader(bomb))).singleElement().asString().contains("aliases expand too far");
    }

    @Test
    void aSecretIsRemovedFromAComponentsFailure() {
        PipelineConfig config = valid("").set("input.queue.password=opensesame").load();

        assertThatThrownBy(config::start).hasMessage("config:1:9: error: queue: cannot log in with ***");
    }
}
